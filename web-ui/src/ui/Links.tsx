import { href } from "../state/route";

export function JobLink({ id }: { id: string }) {
  return <a href={href(["jobs", id])}>{id}</a>;
}

export function NodeLink({ name }: { name: string }) {
  return <a href={href(["nodes", name])}>{name}</a>;
}

export function UserLink({ user }: { user: string }) {
  return <a href={href(["jobs"], { user })}>{user}</a>;
}
