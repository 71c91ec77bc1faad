package cfg

// Dominates reports whether every path from the entry to b passes through a.
// A node dominates itself; an unreachable node takes part in no domination.
func (g *Graph) Dominates(a, b int) bool {
	return g.Rank[b] >= 0 && uint(g.domEnter[b]-g.domEnter[a]) < uint(g.domSize[a])
}

// DominatorOrder lists the reachable nodes in preorder of the dominator tree:
// each node is followed directly by all that it dominates.
func (g *Graph) DominatorOrder() []int {
	order := make([]int, len(g.Order))
	for _, node := range g.Order {
		order[g.domEnter[node]] = node
	}
	return order
}

// findDominators is the simple form of Lengauer and Tarjan's algorithm, on
// preorder numbers. The iterative algorithms are quadratic on deep nests.
func (g *Graph) findDominators() {
	n := len(g.preorder)
	ints := make([]int, 6*n)
	semi, best, link := ints[:n], ints[n:2*n], ints[2*n:3*n]
	idom, bucket, nextInBucket := ints[3*n:4*n], ints[4*n:5*n], ints[5*n:]
	for v := range n {
		semi[v], best[v], link[v], bucket[v] = v, v, -1, -1
	}
	var path []int
	lowest := func(v int) int {
		for u := v; link[u] >= 0 && link[link[u]] >= 0; u = link[u] {
			path = append(path, u)
		}
		for ; len(path) > 0; path = path[:len(path)-1] {
			u := path[len(path)-1]
			if semi[best[link[u]]] < semi[best[u]] {
				best[u] = best[link[u]]
			}
			link[u] = link[link[u]]
		}
		return best[v]
	}
	for w := n - 1; w > 0; w-- {
		for _, pred := range g.Preds[g.preorder[w]] {
			semi[w] = min(semi[w], semi[lowest(g.number[pred])])
		}
		nextInBucket[w], bucket[semi[w]] = bucket[semi[w]], w
		parent := g.number[g.treeParent[g.preorder[w]]]
		link[w] = parent
		for v := bucket[parent]; v >= 0; v = nextInBucket[v] {
			idom[v] = lowest(v)
			if semi[idom[v]] >= semi[v] {
				idom[v] = parent
			}
		}
		bucket[parent] = -1
	}
	for w := 1; w < n; w++ {
		if idom[w] != semi[w] {
			idom[w] = idom[idom[w]]
		}
		g.Idom[g.preorder[w]] = g.preorder[idom[w]]
	}
	g.numberDominatorTree(semi)
}

// numberDominatorTree gives each subtree a range of numbers. Siblings keep
// their order in Order. used is scratch space, indexed by rank.
func (g *Graph) numberDominatorTree(used []int) {
	for i := len(g.Order) - 1; i >= 0; i-- {
		node := g.Order[i]
		used[i] = 1
		g.domSize[node]++
		if i > 0 {
			g.domSize[g.Idom[node]] += g.domSize[node]
		}
	}
	for _, node := range g.Order[1:] {
		parent := g.Idom[node]
		g.domEnter[node] = g.domEnter[parent] + used[g.Rank[parent]]
		used[g.Rank[parent]] += g.domSize[node]
	}
}
