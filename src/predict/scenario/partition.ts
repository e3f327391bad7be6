/** Union-find over anything that can be a map key. */
export class Partition {
  private readonly parents = new Map<unknown, unknown>();

  join(a: unknown, b: unknown): void {
    const [rootA, rootB] = [this.rootOf(a), this.rootOf(b)];
    if (rootA !== rootB) this.parents.set(rootB, rootA);
  }

  rootOf(member: unknown): unknown {
    let root = member;
    for (let parent = this.parents.get(root); parent !== undefined; parent = this.parents.get(root)) root = parent;
    for (let at = member; at !== root;) {
      const parent = this.parents.get(at);
      if (parent !== root) this.parents.set(at, root);
      at = parent;
    }
    return root;
  }
}
