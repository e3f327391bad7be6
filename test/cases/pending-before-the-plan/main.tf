resource "kubernetes_namespace_v1" "s0128" {
  metadata {
    name = "s0128"
  }
}

resource "kubernetes_storage_class_v1" "s0128_data" {
  metadata {
    name = "s0128-data"
  }
  storage_provisioner = "ebs.csi.aws.com"
  allow_volume_expansion = true
}

resource "kubernetes_persistent_volume_claim_v1" "s0128_data" {
  metadata {
    name = "data"
    namespace = kubernetes_namespace_v1.s0128.metadata[0].name
  }
  spec {
    access_modes = ["ReadWriteOnce"]
    storage_class_name = kubernetes_storage_class_v1.s0128_data.metadata[0].name
    resources {
      requests = { "storage" = "1Gi" }
    }
  }
  wait_until_bound = false
}
