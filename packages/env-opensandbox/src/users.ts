import { type NumericUser, PaddockError } from "@paddock/core/provider";

const NUMBER = /^\d{1,10}$/;

export interface Account extends NumericUser {
  home: string;
}

/** Prints both account files, with each line marked, so that their order and any noise do not matter. */
export const ACCOUNTS_SCRIPT = `for file in passwd group; do
  while IFS= read -r line || [ -n "$line" ]; do printf '%s:%s\\n' $file "$line"; line=; done </etc/$file
done 2>/dev/null; echo listed`;

/** Reads `user[:group]` as Docker does, since the daemon takes only numbers. A uid needs no account. */
export function findAccount(user: string, listing: string): Account {
  if (!/^listed$/m.test(listing)) throw new PaddockError("provider_error", "The sandbox's users could not be read");
  const rows = listing.split("\n").map((line) => line.split(":"));
  const find = (file: string, name: string): string[] | undefined => {
    const row = rows.find(([source, own, , id]) => source === file && (own === name || id === name));
    if (row || NUMBER.test(name)) return row;
    const kind = file === "passwd" ? "user" : "group";
    throw new PaddockError("invalid_spec", `The sandbox has no ${kind} ${JSON.stringify(name)} in /etc/${file}`);
  };
  const [name = "", group] = user.split(":");
  const [, , , uid = name, ownGid = "0", , home] = find("passwd", name) ?? [];
  const gid = group ? (find("group", group)?.[3] ?? group) : ownGid;
  if (!NUMBER.test(uid) || !NUMBER.test(gid)) {
    throw new PaddockError("invalid_spec", `The sandbox's account of ${JSON.stringify(user)} has no numeric id`);
  }
  return { uid: Number(uid), gid: Number(gid), home: home || "/" };
}
