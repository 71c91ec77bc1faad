// Package cfg computes block order, dominators and loops on any directed graph.
// Nodes are 0..n-1 and node 0 is the entry. Nothing here recurses, so graphs of
// any depth are safe.
package cfg

import "slices"

// Graph is a directed graph with its depth-first order and dominator tree.
type Graph struct {
	// Succs lists the successors of each node, as given to New.
	Succs [][]int
	// Preds lists the reachable predecessors of each node, once for each edge.
	Preds [][]int
	// Order lists the reachable nodes in reverse postorder.
	Order []int
	// Rank is each node's position in Order, or -1 if it is unreachable.
	Rank []int
	// Idom is each node's immediate dominator; -1 for the entry and unreachable nodes.
	Idom []int

	preorder   []int // reachable nodes in the order the search met them
	number     []int // position in preorder, or -1
	lastChild  []int // highest number in the node's search subtree
	treeParent []int
	domEnter   []int // the node dominates those whose domEnter is in [domEnter, domEnter+domSize)
	domSize    []int
}

// New analyses the graph with the given successor lists, which it keeps.
func New(succs [][]int) *Graph {
	n := len(succs)
	ints := make([]int, 9*n)
	column := func(i int) []int { return ints[i*n : (i+1)*n : (i+1)*n] }
	g := &Graph{
		Succs: succs, Rank: column(0), Idom: column(1), number: column(2),
		Order: column(3)[:0], preorder: column(4)[:0],
		lastChild: column(5), treeParent: column(6), domEnter: column(7), domSize: column(8),
	}
	for i := range ints[:3*n] {
		ints[i] = -1
	}
	if n > 0 {
		g.search()
		g.findPreds()
		g.findDominators()
	}
	return g
}

// Reachable reports whether a path leads from the entry to node.
func (g *Graph) Reachable(node int) bool { return g.Rank[node] >= 0 }

func (g *Graph) search() {
	visited := g.domSize // successors visited so far; the column is free until findDominators
	g.number[0], g.treeParent[0] = 0, -1
	g.preorder = append(g.preorder, 0)
	for node := 0; node >= 0; {
		if visited[node] == len(g.Succs[node]) {
			g.lastChild[node] = len(g.preorder) - 1
			g.Order = append(g.Order, node)
			node = g.treeParent[node]
			continue
		}
		next := g.Succs[node][visited[node]]
		visited[node]++
		if g.number[next] < 0 {
			g.number[next], g.treeParent[next] = len(g.preorder), node
			g.preorder = append(g.preorder, next)
			node = next
		}
	}
	clear(visited)
	slices.Reverse(g.Order)
	for rank, node := range g.Order {
		g.Rank[node] = rank
	}
}

func (g *Graph) findPreds() {
	counts, edges := g.domSize, 0
	for _, node := range g.Order {
		for _, succ := range g.Succs[node] {
			counts[succ]++
			edges++
		}
	}
	store := make([]int, edges)
	g.Preds = make([][]int, len(g.Succs))
	for node, count := range counts {
		g.Preds[node], store = store[:0:count], store[count:]
	}
	clear(counts)
	for _, node := range g.Order {
		for _, succ := range g.Succs[node] {
			g.Preds[succ] = append(g.Preds[succ], node)
		}
	}
}

// isAncestor reports whether a is b or above it in the search tree.
func (g *Graph) isAncestor(a, b int) bool {
	return g.number[a] <= g.number[b] && g.number[b] <= g.lastChild[a]
}
