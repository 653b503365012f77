import type { ComponentChildren } from "preact";
import { useTitle } from "../state/hooks";

interface HeaderProps {
  title: string;
  parents?: { label: string; href: string }[];
  /** Follows the title. */
  beside?: ComponentChildren;
  /** The page's actions. */
  children?: ComponentChildren;
}

export function PageHeader({ title, parents = [], beside, children }: HeaderProps) {
  useTitle(title);
  return (
    <header class="page-header">
      <div class="page-title">
        {parents.map((parent) => (
          <span class="crumb" key={parent.href}>
            <a href={parent.href}>{parent.label}</a>
          </span>
        ))}
        <h1 title={title}>{title}</h1>
        {beside}
      </div>
      <div class="actions">{children}</div>
    </header>
  );
}

export function Card({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="card" aria-label={title}>
      <header class="card-header">
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Those with nothing to say are left out. */
export function Facts({ facts }: { facts: [string, ComponentChildren][] }) {
  return (
    <dl class="facts">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** On a phone each row becomes a block, whose cells take their labels from the style. A heading that begins with `#` is for numbers. */
export function Table({ headings, children }: { headings: string[]; children: ComponentChildren }) {
  const labels = headings.map((heading, index) => [`--label-${index + 1}`, `"${heading.replace("#", "")}"`] as const);
  return (
    <div class="table-scroll">
      <table style={Object.fromEntries(labels)}>
        <thead>
          <tr>
            {headings.map((heading) => (
              <th key={heading} scope="col" class={heading.startsWith("#") ? "numeric" : undefined}>
                {heading.replace("#", "")}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
