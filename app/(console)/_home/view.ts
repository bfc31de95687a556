import type { Overview } from '@/lib/services/overview'

/** What each part of the home page is given. */
export interface HomeView {
  overview: Overview
  /** The chosen project, which every link keeps. */
  project: string | undefined
}
