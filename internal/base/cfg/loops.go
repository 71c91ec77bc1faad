package cfg

// Loop is one loop of a graph's loop forest.
type Loop struct {
	// Header is the loop's first node in Order.
	Header int
	// Parent is the enclosing loop, or nil.
	Parent *Loop
	// Depth is 1 for an outermost loop.
	Depth int
	// Irreducible is set when the loop can be entered other than through Header.
	Irreducible bool

	enter, size, used int // the loops inside it have enter in [enter, enter+size)
}

// Forest holds the loops of a graph. A node is in a loop exactly when it is on a cycle.
type Forest struct {
	// Loops lists every loop, each before the loops inside it.
	Loops []*Loop
	// Innermost is the smallest loop that holds each node, or nil.
	Innermost []*Loop
}

// Depth is the number of loops around node.
func (f *Forest) Depth(node int) int {
	loop := f.Innermost[node]
	if loop != nil {
		return loop.Depth
	}
	return 0
}

// MaxDepth is the depth of the deepest loop.
func (f *Forest) MaxDepth() int {
	deepest := 0
	for _, loop := range f.Loops {
		deepest = max(deepest, loop.Depth)
	}
	return deepest
}

// Contains reports whether node is in loop, or in a loop inside it.
func (f *Forest) Contains(loop *Loop, node int) bool {
	inner := f.Innermost[node]
	return inner != nil && uint(inner.enter-loop.enter) < uint(loop.size)
}

// Loops finds the loop forest by Havlak's algorithm: inner loops first, each
// collapsed into its header once found.
func (g *Graph) Loops() *Forest {
	finder := loopFinder{
		Graph:     g,
		forest:    &Forest{Innermost: make([]*Loop, len(g.Succs))},
		collapsed: make([]int, len(g.Succs)),
	}
	for node := range finder.collapsed {
		finder.collapsed[node] = node
	}
	for i := len(g.preorder) - 1; i >= 0; i-- {
		finder.collapse(g.preorder[i])
	}
	finder.forest.number(g.preorder)
	return finder.forest
}

type loopFinder struct {
	*Graph
	forest      *Forest
	collapsed   []int         // union-find links from a node to the header it merged into
	sideEntries map[int][]int // header → nodes that jump into the middle of its loop
	work        []int
}

func (l *loopFinder) find(node int) int {
	for l.collapsed[node] != node {
		l.collapsed[node] = l.collapsed[l.collapsed[node]]
		node = l.collapsed[node]
	}
	return node
}

// collapse finds the loop that header heads, if any.
func (l *loopFinder) collapse(header int) {
	for _, pred := range l.Preds[header] {
		if l.isAncestor(header, pred) {
			l.work = append(l.work, pred)
		}
	}
	if len(l.work) == 0 {
		return
	}
	loop := &Loop{Header: header, size: 1, used: 1}
	l.forest.Innermost[header] = loop
	for len(l.work) > 0 {
		node := l.find(l.work[len(l.work)-1])
		l.work = l.work[:len(l.work)-1]
		if node == header {
			continue
		}
		if !l.isAncestor(header, node) {
			if l.sideEntries == nil {
				l.sideEntries = map[int][]int{}
			}
			loop.Irreducible = true
			l.sideEntries[header] = append(l.sideEntries[header], node)
			continue
		}
		l.collapsed[node] = header
		inner := l.forest.Innermost[node]
		if inner != nil {
			inner.Parent = loop
			loop.size += inner.size
		} else {
			l.forest.Innermost[node] = loop
		}
		l.work = append(append(l.work, l.Preds[node]...), l.sideEntries[node]...)
		delete(l.sideEntries, node)
	}
}

func (f *Forest) number(preorder []int) {
	outermost := 0
	for _, node := range preorder {
		loop := f.Innermost[node]
		if loop == nil || loop.Header != node {
			continue
		}
		f.Loops = append(f.Loops, loop)
		parent := loop.Parent
		if parent != nil {
			loop.Depth, loop.enter = parent.Depth+1, parent.enter+parent.used
			parent.used += loop.size
		} else {
			loop.Depth, loop.enter = 1, outermost
			outermost += loop.size
		}
	}
}
