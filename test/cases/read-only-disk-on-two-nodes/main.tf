resource "kubernetes_namespace_v1" "s1862" {
  metadata {
    name = "s1862"
  }
}

resource "kubernetes_persistent_volume_claim_v1" "s1862_data" {
  metadata {
    name = "data"
    namespace = kubernetes_namespace_v1.s1862.metadata[0].name
  }
  spec {
    access_modes = ["ReadOnlyMany"]
    volume_mode = "Block"
    resources {
      requests = { "storage" = "5G" }
    }
  }
  wait_until_bound = false
}

resource "kubernetes_pod_v1" "s1862_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s1862.metadata[0].name
  }
  spec {
    container {
      name = "main"
      image = "app:1"
      volume_device {
        name = "data"
        device_path = "/dev/data"
      }
    }
    volume {
      name = "data"
      persistent_volume_claim {
        claim_name = "data"
      }
    }
  }
}

resource "kubernetes_deployment_v1" "s1862_other_1" {
  metadata {
    name = "other-1"
    namespace = kubernetes_namespace_v1.s1862.metadata[0].name
  }
  spec {
    replicas = 3
    selector {
      match_labels = { "app" = "other-1" }
    }
    template {
      metadata {
        labels = { "app" = "other-1" }
      }
      spec {
        toleration {
          key = "dedicated"
          value = "batch"
          effect = "NoSchedule"
        }
        container {
          name = "main"
          image = "app:1"
          volume_device {
            name = "data"
            device_path = "/dev/data"
          }
        }
        volume {
          name = "data"
          persistent_volume_claim {
            claim_name = "data"
          }
        }
      }
    }
  }
}
