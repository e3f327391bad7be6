resource "kubernetes_namespace_v1" "s0374" {
  metadata {
    name = "s0374"
  }
}

resource "kubernetes_resource_quota_v1" "s0374" {
  metadata {
    name = "s0374"
    namespace = kubernetes_namespace_v1.s0374.metadata[0].name
  }
  spec {
    hard = { "requests.storage" = "12Gi" }
  }
}

resource "kubernetes_storage_class_v1" "s0374_data" {
  metadata {
    name = "s0374-data"
  }
  storage_provisioner = "ebs.csi.aws.com"
  volume_binding_mode = "WaitForFirstConsumer"
  allow_volume_expansion = true
}

resource "kubernetes_storage_class_v1" "s0374_logs" {
  metadata {
    name = "s0374-logs"
  }
  storage_provisioner = "ebs.csi.aws.com"
  volume_binding_mode = "WaitForFirstConsumer"
  allow_volume_expansion = true
}

resource "kubernetes_stateful_set_v1" "s0374_app" {
  metadata {
    name = "app"
    namespace = kubernetes_namespace_v1.s0374.metadata[0].name
  }
  spec {
    replicas = 3
    selector {
      match_labels = { "app" = "app" }
    }
    template {
      metadata {
        labels = { "app" = "app" }
      }
      spec {
        container {
          name = "main"
          image = "app:1"
          volume_mount {
            name = "data"
            mount_path = "/mnt/data"
          }
          volume_mount {
            name = "logs"
            mount_path = "/mnt/logs"
          }
        }
      }
    }
    service_name = "app"
    volume_claim_template {
      metadata {
        name = "data"
      }
      spec {
        access_modes = ["ReadWriteOnce"]
        storage_class_name = kubernetes_storage_class_v1.s0374_data.metadata[0].name
        resources {
          requests = { "storage" = "10Gi" }
        }
      }
    }
    volume_claim_template {
      metadata {
        name = "logs"
      }
      spec {
        access_modes = ["ReadWriteOnce"]
        storage_class_name = kubernetes_storage_class_v1.s0374_logs.metadata[0].name
        resources {
          requests = { "storage" = "10G" }
        }
      }
    }
  }
  depends_on = [kubernetes_resource_quota_v1.s0374]
}
