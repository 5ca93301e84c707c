/** Where a forum is found on the wire. */
export interface SiteAddress {
  /** `host` in all output. Null makes each matching host a site of its own, named after it. */
  readonly name: string | null;
  /** Lower case and without a port; one may start with `*.`. */
  readonly hosts: readonly string[];
  /** Only paths under this one belong to the site; `/` for all. */
  readonly pathPrefix: string;
}

/** A site as it was configured. A wildcard stays one label, however many hosts it matches. */
export function siteLabel(site: SiteAddress): string {
  return site.name ?? site.hosts[0]!;
}
