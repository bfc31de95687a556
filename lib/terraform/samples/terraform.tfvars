environment = "prod"
tiers = {
  Gold   = { hour = 3, keep = 30 }
  Bronze = { hour = 22, days = ["monday", "friday"] }
  Off    = { hour = -1 }
}
