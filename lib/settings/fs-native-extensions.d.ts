declare module 'fs-native-extensions' {
  /** Takes an exclusive lock on an open file, or returns false if someone else has one. */
  export function tryLock(fileDescriptor: number): boolean
}
