import { randomBytes } from 'node:crypto'

const POLICY = [
  "default-src 'none'",
  "connect-src 'self'",
  "font-src 'self' data:",
  "img-src 'self' data:",
  // Bars and charts are sized by style attributes. With no other origin to load from, a style can leak nothing.
  "style-src 'self' 'unsafe-inline'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ')

/** For every answer. Only scripts that carry this answer's nonce run, and those that they load. */
export function safetyHeaders(publicUrl: string | undefined): Record<string, string> {
  return {
    'content-security-policy': `${POLICY}; script-src 'nonce-${randomBytes(16).toString('base64')}' 'strict-dynamic'`,
    'cross-origin-opener-policy': 'same-origin',
    'cross-origin-resource-policy': 'same-origin',
    'permissions-policy': 'camera=(), geolocation=(), microphone=(), payment=(), usb=()',
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
    ...(publicUrl?.startsWith('https:') && { 'strict-transport-security': 'max-age=31536000' }),
  }
}
