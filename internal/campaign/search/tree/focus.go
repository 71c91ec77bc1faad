package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Focus is the part of a lowered program that mutations go for, and that cuts spare.
type Focus struct {
	// Rewritten holds the instructions that the optimizer changed.
	Rewritten []*mir.Instr
	// With holds others that have a bearing on those. A nil one is ignored.
	With []*mir.Instr
	// Narrow leaves the rewritten instructions alone, and goes only for With.
	Narrow bool
}

// Focused returns a copy of the program that has that focus, as its mutants and cuts will.
func (l *Lowered) Focused(focus Focus) *Program {
	rewritten := map[*Node]mir.Op{}
	for _, in := range focus.Rewritten {
		rewritten[l.origins[in]] = in.Op
	}
	with := map[*Node]bool{}
	for _, in := range focus.With {
		with[l.origins[in]] = true
	}
	focused := l.clone()
	for position, f := range focused.Functions {
		var copies []*Node
		f.walk(func(n *Node) { copies = append(copies, n) })
		l.Functions[position].walk(func(original *Node) {
			n := copies[0]
			copies = copies[1:]
			n.rewritten, n.isRewritten = rewritten[original]
			n.near = n.isRewritten && !focus.Narrow || with[original]
		})
		f.walk(markGuard)
	}
	return focused
}

// markGuard takes the condition under which a rewrite was made for a part of it, as the rewrite may rest on that.
func markGuard(n *Node) {
	isGuard := n.Kind == If || n.Kind == Choose || n.Kind == AndAlso || n.Kind == OrElse
	if isGuard && slices.ContainsFunc(n.Kids[1:], func(kid *Node) bool { return kid.has(isNear) }) {
		n.Kids[0].near = true
	}
}

func isNear(n *Node) bool { return n.near }

// Rewritten lists the instructions that stand for those of the focus.
func (l *Lowered) Rewritten() (all []*mir.Instr) {
	for _, f := range l.Module.Functions {
		for _, in := range f.Instrs() {
			origin := l.origins[in]
			if origin != nil && origin.isRewritten && origin.rewritten == in.Op {
				all = append(all, in)
			}
		}
	}
	return all
}
