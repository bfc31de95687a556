export { findEffect, inferEffect } from './effects'
export { guardedRequest } from './guards'
export { assertChangeFresh, assertPlanFresh } from './staleness'
export { verifyChange } from './verify'
