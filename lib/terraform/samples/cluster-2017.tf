variable "zones" {
  type    = "list"
  default = ["us-central1-b", "us-central1-c"]
}

variable "machines" {
  type = "map"

  default {
    small = "n1-standard-1"
  }
}

resource google_container_cluster old {
  name               = "old"
  zone               = "us-central1-a"
  additional_zones   = ["${var.zones}"]
  initial_node_count = "1"
  logging_service    = "logging.googleapis.com"
  depends_on         = ["google_compute_network.elsewhere"]

  master_auth {
    username = "admin"
    password = "correct-horse-battery"
  }

  addons_config = {
    kubernetes_dashboard { disabled = false }
  }

  node_config {
    machine_type = "${lookup(var.machines, "small")}"
    image_type   = "cos"

    labels {
      "app.example.com/tier" = "web",
    }

    guest_accelerator = [{ type = "nvidia-tesla-t4", count = 0 }]
  }
}
