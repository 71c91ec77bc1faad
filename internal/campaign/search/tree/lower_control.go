package tree

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

func (l *lowering) control(n *Node) {
	switch {
	case n.Kind == If:
		then, otherwise := l.test(n.Kids[0], n)
		ends := l.arm(then, n.Kids[1])
		l.join(append(ends, l.arm(otherwise, n.Kids[2])...), n)
	case n.Kind.isLoop():
		l.repeat(n)
	case n.Kind == Break && l.loop != nil:
		l.loop.breaks = append(l.loop.breaks, l.leave()...)
	case n.Kind == Continue && l.loop != nil:
		l.loop.continues = append(l.loop.continues, l.leave()...)
	case n.Kind == Restart && l.loop != nil:
		l.loop.restarts = append(l.loop.restarts, l.leave()...)
	case n.Kind == Goto:
		l.gotos = append(l.gotos, pending{n.Ref, l.leave()[0]})
	case n.Kind == Label:
		l.arrive(n, func(g pending) bool { return g.label == n.Ref })
	}
}

// arrive lets some of the gotos land here.
func (l *lowering) arrive(owner *Node, landsHere func(pending) bool) {
	var edges []edge
	for _, g := range l.gotos {
		if landsHere(g) {
			edges = append(edges, g.edge)
		}
	}
	if len(edges) > 0 {
		l.gotos = slices.DeleteFunc(l.gotos, landsHere)
		l.join(append(l.leave(), edges...), owner)
	}
}

// leave ends the block with a jump, if control comes here.
func (l *lowering) leave() []edge {
	if l.Block == nil {
		return nil
	}
	l.Jump(0)
	left := edge{l.Block, 0, slices.Clone(l.values)}
	l.Block = nil
	return []edge{left}
}

// test branches on a condition, and returns the ways on when it holds and when it does not.
func (l *lowering) test(cond, owner *Node) (then, otherwise []edge) {
	switch cond.Kind {
	case AndAlso:
		first, failed := l.test(cond.Kids[0], cond)
		l.join(first, cond)
		then, otherwise = l.test(cond.Kids[1], cond)
		return then, append(failed, otherwise...)
	case OrElse:
		held, first := l.test(cond.Kids[0], cond)
		l.join(first, cond)
		then, otherwise = l.test(cond.Kids[1], cond)
		return append(held, then...), otherwise
	default:
		return l.branch(l.value(cond), owner)
	}
}

func (l *lowering) branch(cond mir.Value, owner *Node) (then, otherwise []edge) {
	l.Branch(cond, 0, 0)
	l.note(owner)
	from, values := l.Block, slices.Clone(l.values)
	l.Block = nil
	return []edge{{from, 0, values}}, []edge{{from, 1, values}}
}

func (l *lowering) arm(into []edge, body *Node) []edge {
	if len(body.Kids) == 0 && !l.program.EmptyArms {
		return into
	}
	l.join(into, body)
	l.statement(body)
	return l.leave()
}

func (e edge) leadTo(block *mir.Block) { e.from.Terminator().Labels[e.side] = block.Label }

// join goes on where the edges meet, with a phi for each variable that differs between them.
func (l *lowering) join(edges []edge, owner *Node) {
	if len(edges) == 0 {
		return
	}
	l.values = slices.Clone(edges[0].values)
	if len(edges) == 1 && edges[0].from.Terminator().Op == mir.OpJump {
		l.Block = edges[0].from
		l.Block.Instrs = l.Block.Instrs[:len(l.Block.Instrs)-1]
		return
	}
	l.Block = l.Func.NewBlock()
	for _, e := range edges {
		e.leadTo(l.Block)
	}
	for ref, first := range l.values {
		if slices.ContainsFunc(edges, func(e edge) bool { return e.values[ref] != first }) {
			l.values[ref] = l.phi(ref, edges, owner).Dst
		}
	}
}

func (l *lowering) phi(ref int, edges []edge, owner *Node) *mir.Instr {
	phi := l.Phi()
	l.note(owner)
	addInputs(phi, ref, edges)
	return phi
}

func addInputs(phi *mir.Instr, ref int, edges []edge) {
	for _, e := range edges {
		if phi.Incoming(e.from.Label) == mir.NoValue {
			phi.AddIncoming(e.values[ref], e.from.Label)
		}
	}
}

// choice lowers an expression that branches. Its result travels as one more variable.
func (l *lowering) choice(n *Node) mir.Value {
	giving := func(edges []edge, v mir.Value) []edge {
		for i := range edges {
			edges[i].values = append(slices.Clip(edges[i].values), v)
		}
		return edges
	}
	through := func(edges []edge, result *Node) []edge {
		l.join(edges, n)
		v := l.value(result)
		return giving(l.leave(), v)
	}
	if n.Kind == Choose {
		then, otherwise := l.test(n.Kids[0], n)
		l.join(append(through(then, n.Kids[1]), through(otherwise, n.Kids[2])...), n)
	} else {
		first := l.value(n.Kids[0])
		undecided, decided := l.branch(first, n)
		if n.Kind == OrElse {
			undecided, decided = decided, undecided
		}
		l.join(append(giving(decided, first), through(undecided, n.Kids[1])...), n)
	}
	last := len(l.values) - 1
	result := l.values[last]
	l.values = l.values[:last]
	return result
}

func (l *lowering) repeat(n *Node) {
	start, cond, body, step := n.Kids[0], n.Kids[1], n.Kids[2], n.Kids[3]
	l.statement(start)
	if l.Block == nil {
		return
	}
	var done, entering, skipping []edge
	if len(n.Kids) > secondEntry {
		skipping, entering = l.test(n.Kids[secondEntry], n)
		l.join(entering, n)
	}
	if n.Kind == Rotated {
		entering, done = l.test(cond, n)
		l.join(entering, n)
	}
	entering = l.leave()
	header := l.Func.NewBlock()
	entering[0].leadTo(header)
	l.Block = header
	phis := make([]*mir.Instr, len(l.values))
	hasOtherEntry := len(l.gotos) > 0 && body.has(func(n *Node) bool { return n.Kind == Label })
	for ref, assigned := range l.function.assigned(body, step) {
		if assigned || hasOtherEntry && l.values[ref] != mir.NoValue {
			phis[ref] = l.phi(ref, entering, n)
			l.values[ref] = phis[ref].Dst
		}
	}
	if n.Kind == While {
		entering, done = l.test(cond, n)
		l.join(entering, n)
	}

	outer, own := l.loop, &exits{}
	l.loop = own
	half := (len(body.Kids) + 1) / 2
	l.statement(block(body.Kids[:half]...))
	l.join(append(skipping, l.leave()...), n)
	l.statement(block(body.Kids[half:]...))
	l.join(append(own.continues, l.leave()...), n)
	l.loop = nil // nothing jumps out of the step
	l.statement(step)
	l.loop = outer

	var back, out []edge
	if n.Kind == While || n.Kind == Forever || l.Block == nil {
		back = l.leave()
	} else {
		back, out = l.test(cond, n)
	}
	back = append(back, own.restarts...)
	for _, e := range back {
		e.leadTo(header)
	}
	for ref, phi := range phis {
		if phi != nil {
			addInputs(phi, ref, back)
		}
	}
	l.join(slices.Concat(done, out, own.breaks), n)
}
