resource "kubernetes_namespace_v1" "s1420" {
  metadata {
    name = "s1420"
  }
}

resource "kubernetes_persistent_volume_v1" "s1420_data_0" {
  metadata {
    name = "s1420-data-0"
    labels = { "setup" = "s1420", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "200Gi" }
    access_modes = ["ReadWriteOnce", "ReadWriteMany"]
    storage_class_name = "s1420-data"
    persistent_volume_source {
      nfs {
        server = "files.example"
        path = "/s1420-data-0"
      }
    }
  }
}

resource "kubernetes_persistent_volume_v1" "s1420_data_1" {
  metadata {
    name = "s1420-data-1"
    labels = { "setup" = "s1420", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "5G" }
    access_modes = ["ReadWriteMany"]
    storage_class_name = "s1420-data"
    persistent_volume_source {
      nfs {
        server = "files.example"
        path = "/s1420-data-1"
      }
    }
  }
}

resource "kubernetes_persistent_volume_v1" "s1420_data_2" {
  metadata {
    name = "s1420-data-2"
    labels = { "setup" = "s1420", "tier" = "data" }
  }
  spec {
    capacity = { "storage" = "1Gi" }
    access_modes = ["ReadWriteOnce", "ReadWriteMany"]
    storage_class_name = "s1420-data"
    persistent_volume_source {
      nfs {
        server = "files.example"
        path = "/s1420-data-2"
      }
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "s1420_data" {
  metadata {
    name = "data"
    namespace = kubernetes_namespace_v1.s1420.metadata[0].name
  }
  spec {
    access_modes = ["ReadWriteMany"]
    storage_class_name = "s1420-data"
    volume_name = kubernetes_persistent_volume_v1.s1420_data_2.metadata[0].name
    resources {
      requests = { "storage" = "10Gi" }
    }
  }
  wait_until_bound = false
  depends_on = [kubernetes_persistent_volume_v1.s1420_data_0, kubernetes_persistent_volume_v1.s1420_data_1, kubernetes_persistent_volume_v1.s1420_data_2]
}
