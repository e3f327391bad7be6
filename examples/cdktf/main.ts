import { App } from "cdktf";
import { NfsShareStack } from "./nfs-share";
import { OpenStackZonesStack } from "./openstack-zones";
import { PinnedPodStack } from "./pinned-pod";
import { SingleWriterDiskStack } from "./single-writer-disk";
import { StatefulSetStack } from "./stateful-set";

const app = new App();
new PinnedPodStack(app, "pinned-pod");
new NfsShareStack(app, "nfs-share");
new NfsShareStack(app, "nfs-share-as-manifest", { asManifest: true });
new StatefulSetStack(app, "stateful-set");
new OpenStackZonesStack(app, "openstack-zones");
new SingleWriterDiskStack(app, "single-writer-disk");
app.synth();
