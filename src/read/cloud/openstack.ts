import type { Cloud, DiskType } from "./cloud";

// No zones: block storage names its own, and by default an instance attaches a volume from any of them.
const CINDER_VOLUME: DiskType = {
  matcher: (volume) => {
    const id = volume.at("id").text;
    return (handle) => handle === id;
  },
};

export const OPENSTACK: Cloud = {
  disks: { openstack_blockstorage_volume_v2: CINDER_VOLUME, openstack_blockstorage_volume_v3: CINDER_VOLUME },
};
