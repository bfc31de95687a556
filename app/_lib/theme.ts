import { cookies } from 'next/headers'
import { THEME_COOKIE, themeNamed, type Theme } from '@/components/shell/theme'

/** The theme is a cookie, so that the first paint is right without an inline script. */
export async function chosenTheme(): Promise<Theme> {
  return themeNamed((await cookies()).get(THEME_COOKIE)?.value)
}
