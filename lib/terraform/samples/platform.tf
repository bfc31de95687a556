resource "google_compute_node_template" "licensed" {
  name                 = "licensed"
  description          = "For \"bring your own\" licences: $${not.a.reference}"
  node_type            = "n1-node-96-624"
  cpu_overcommit_type  = "ENABLED"
  node_affinity_labels = { workload = "sql" }
  server_binding { type = "RESTART_NODE_ON_MINIMAL_SERVERS" }
  accelerators {
    accelerator_type  = "nvidia-tesla-t4"
    accelerator_count = 4
  }
}

resource "google_compute_node_group" "licensed" {
  name               = "licensed"
  node_template      = google_compute_node_template.licensed.self_link
  initial_size       = 1
  maintenance_policy = "RESTART_IN_PLACE"
  maintenance_window { start_time = "08:00" }
  autoscaling_policy {
    mode      = "ONLY_SCALE_OUT"
    min_nodes = 1
    max_nodes = 3
  }
  share_settings {
    share_type = "SPECIFIC_PROJECTS"
    project_map {
      id         = "guest-project"
      project_id = "guest-project"
    }
  }
}

resource "google_compute_resource_policy" "weekly" {
  name = "weekly"
  snapshot_schedule_policy {
    schedule {
      weekly_schedule {
        day_of_weeks {
          day        = "SUNDAY"
          start_time = "03:00"
        }
      }
    }
    retention_policy { max_retention_days = 30 }
    snapshot_properties {
      labels            = { tier = "gold" }
      storage_locations = ["us"]
      guest_flush       = true
    }
  }
}

resource "google_compute_resource_policy" "office_hours" {
  name = "office-hours"
  instance_schedule_policy {
    time_zone = "Europe/Berlin"
    vm_start_schedule { schedule = "0 8 * * 1-5" }
    vm_stop_schedule { schedule = "0 19 * * 1-5" }
  }
}

resource "google_compute_resource_policy" "spread" {
  name = "spread"
  group_placement_policy { availability_domain_count = 3 }
}

resource "google_compute_resource_policy" "together" {
  name = "together"
  disk_consistency_group_policy { enabled = true }
}

resource "google_os_config_patch_deployment" "monthly" {
  patch_deployment_id = "monthly"
  duration            = "3600s"
  instance_filter {
    zones = ["us-central1-a"]
    group_labels { labels = { env = "prod" } }
  }
  recurring_schedule {
    time_zone { id = "America/Chicago" }
    time_of_day { hours = 0 }
    monthly {
      week_day_of_month {
        week_ordinal = 2
        day_of_week  = "TUESDAY"
        day_offset   = 3
      }
    }
  }
  patch_config {
    reboot_config = "ALWAYS"
    apt { type = "DIST" }
    yum { security = true }
    goo { enabled = true }
    windows_update { classifications = ["CRITICAL", "SECURITY"] }
    pre_step {
      linux_exec_step_config {
        allowed_success_codes = [0, 3]
        gcs_object {
          bucket            = "scripts"
          object            = "drain.sh"
          generation_number = "1523477886880"
        }
      }
    }
  }
  rollout {
    mode = "ZONE_BY_ZONE"
    disruption_budget { fixed = 1 }
  }
}

resource "google_container_cluster" "private" {
  name                     = "private"
  location                 = "us-central1-a"
  node_locations           = ["us-central1-b"]
  initial_node_count       = 1
  remove_default_node_pool = true
  deletion_protection      = false
  datapath_provider        = "ADVANCED_DATAPATH"
  enable_shielded_nodes    = false
  resource_labels          = { team = "platform" }
  release_channel { channel = "STABLE" }
  ip_allocation_policy {}
  private_cluster_config {
    enable_private_nodes   = true
    master_ipv4_cidr_block = "172.16.0.0/28"
    master_global_access_config { enabled = true }
  }
  master_authorized_networks_config {
    cidr_blocks {
      cidr_block   = "203.0.113.0/24"
      display_name = "office"
    }
  }
  dns_config {
    cluster_dns       = "CLOUD_DNS"
    cluster_dns_scope = "CLUSTER_SCOPE"
  }
  workload_identity_config { workload_pool = "${data.google_client_config.this.project}.svc.id.goog" }
  addons_config {
    http_load_balancing { disabled = true }
    gcs_fuse_csi_driver_config { enabled = true }
  }
  logging_config { enable_components = ["SYSTEM_COMPONENTS"] }
  vertical_pod_autoscaling { enabled = true }
  cost_management_config { enabled = true }
  maintenance_policy {
    recurring_window {
      start_time = "2041-01-05T02:00:00Z"
      end_time   = "2041-01-05T14:00:00Z"
      recurrence = "FREQ=WEEKLY;BYDAY=SA,SU"
    }
    maintenance_exclusion {
      exclusion_name = "year-end"
      start_time     = "2041-12-20T00:00:00Z"
      end_time       = "2041-12-31T00:00:00Z"
      exclusion_options { scope = "NO_UPGRADES" }
    }
  }
}

data "google_client_config" "this" {}

resource "google_container_node_pool" "batch" {
  name               = "batch"
  cluster            = google_container_cluster.private.id
  initial_node_count = 1
  autoscaling {
    min_node_count = 0
    max_node_count = 4
  }
  management { auto_repair = false }
  upgrade_settings {
    max_surge       = 0
    max_unavailable = 1
  }
  node_config {
    machine_type    = "n1-standard-4"
    spot            = true
    oauth_scopes    = ["cloud-platform"]
    tags            = ["batch"]
    labels          = { "example.com/role" = "batch" }
    resource_labels = { team = "data" }
    metadata        = { owner = "data", disable-legacy-endpoints = "true" }
    taint {
      key    = "batch"
      value  = ""
      effect = "NO_SCHEDULE"
    }
    guest_accelerator {
      type  = "nvidia-tesla-t4"
      count = 1
    }
    shielded_instance_config { enable_secure_boot = true }
    workload_metadata_config { mode = "GKE_METADATA" }
    kubelet_config {
      cpu_manager_policy = "static"
      pod_pids_limit     = 2048
    }
    linux_node_config { sysctls = { "net.core.somaxconn" = "1024" } }
  }
}

resource "google_container_cluster" "routes" {
  name                = "routes"
  location            = "us-central1-b"
  networking_mode     = "ROUTES"
  cluster_ipv4_cidr   = "10.96.0.0/14"
  logging_service     = "none"
  monitoring_service  = "none"
  enable_legacy_abac  = true
  deletion_protection = false
  network_policy {
    enabled  = true
    provider = "CALICO"
  }
  addons_config {
    network_policy_config { disabled = false }
  }
  maintenance_policy {
    daily_maintenance_window { start_time = "03:00" }
  }
  node_pool {
    name       = "small"
    node_count = 1
  }
}

resource "google_container_cluster" "autopilot" {
  name                = "autopilot"
  location            = "us-central1"
  enable_autopilot    = true
  deletion_protection = false
  dns_config {
    cluster_dns                   = "CLOUD_DNS"
    cluster_dns_scope             = "CLUSTER_SCOPE"
    additive_vpc_scope_dns_domain = "apps.example.com"
  }
}
