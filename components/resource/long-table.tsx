'use client'

import { useState, type ReactNode } from 'react'
import { withCommas } from '@/lib/common/words'
import { Button } from '../ui/button'
import { Table } from '../ui/table'

interface LongTableProps {
  label: string
  head: ReactNode
  rows: ReactNode[]
  atFirst?: number
}

/** A table that opens with its first rows, so that the panels below it stay within reach. */
export function LongTable({ rows, atFirst = 10, ...table }: LongTableProps): ReactNode {
  const [limit, setLimit] = useState(atFirst)
  const more = Math.min(rows.length - limit, limit * 4)
  return (
    <div className="rounded-[inherit]">
      <Table {...table}>{rows.slice(0, limit)}</Table>
      {more > 0 && (
        <div className="flex justify-center border-t p-2">
          <Button size="sm" onClick={() => setLimit(limit + more)}>
            Show {withCommas(more)} more
          </Button>
        </div>
      )}
    </div>
  )
}
