variable "environment" {
  type        = string
  description = "Goes into every name"
}

variable "tiers" {
  type = map(object({ hour = number, days = optional(list(string), []), keep = optional(number, 7) }))
}

locals {
  prefix = "${var.environment}-backup"
}

# One schedule for each tier.
resource "google_compute_resource_policy" "backup" {
  for_each    = { for name, tier in var.tiers : lower(name) => tier if tier.hour >= 0 }
  name        = "${local.prefix}-${each.key}"
  description = <<-TEXT
    Zürich, tier ${upper(each.key)}
    %{ for day in each.value.days }${day} %{ endfor }
  TEXT

  snapshot_schedule_policy {
    schedule {
      dynamic "daily_schedule" {
        for_each = length(each.value.days) == 0 ? [1] : []
        content {
          days_in_cycle = 1
          start_time    = format("%02d:00", each.value.hour)
        }
      }
      dynamic "weekly_schedule" {
        for_each = length(each.value.days) > 0 ? [each.value] : []
        iterator = week
        content {
          dynamic "day_of_weeks" {
            for_each = toset(week.value.days)
            content {
              day        = upper(day_of_weeks.key)
              start_time = "${week.value.hour}:00"
            }
          }
        }
      }
    }
    retention_policy {
      max_retention_days = each.value.keep
    }
  }
}
