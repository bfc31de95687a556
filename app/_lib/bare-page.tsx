import Link from 'next/link'
import type { ReactNode } from 'react'
import { Logo } from '@/components/ui/logo'
import { routes } from '@/lib/common/routes'

/** Around a page that is shown without the console's sidebar. */
export function BarePage({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto max-w-2xl pt-[12vh]">
      <Link href={routes.home()} prefetch={false} className="mx-4 inline-flex sm:mx-8">
        <Logo />
      </Link>
      {children}
    </main>
  )
}
