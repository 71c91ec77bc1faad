package ssa

import (
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// Relation is the fact "Left Operator Right".
type Relation struct {
	Operator    mir.Operator
	Left, Right mir.Value
}

var (
	mirrored = [...]mir.Operator{mir.Eq: mir.Eq, mir.Ne: mir.Ne, mir.Lt: mir.Gt, mir.Le: mir.Ge, mir.Gt: mir.Lt, mir.Ge: mir.Le}
	negated  = [...]mir.Operator{mir.Eq: mir.Ne, mir.Ne: mir.Eq, mir.Lt: mir.Ge, mir.Le: mir.Gt, mir.Gt: mir.Le, mir.Ge: mir.Lt}
)

// Mirrored is the same fact with its sides exchanged.
func (r Relation) Mirrored() Relation { return Relation{mirrored[r.Operator], r.Right, r.Left} }

// RelationOf returns what it says about two ints that cond has this truth, if
// cond is a comparison. It says nothing of floats, as NaN is not ordered.
func (info *Info) RelationOf(cond mir.Value, truth bool) (Relation, bool) {
	in := info.Source(cond)
	if in.Op != mir.OpCompare {
		return Relation{}, false
	}
	r := Relation{in.Operator, info.Root(in.Args[0]), info.Root(in.Args[1])}
	if !truth {
		r.Operator = negated[r.Operator]
	}
	return r, true
}

// Counter is a phi that goes up or down by a constant on each trip round a
// loop, and that the loop's header tests before each trip.
type Counter struct {
	Phi *mir.Instr
	// Start is its value on entering the loop, and Next its value for the next trip.
	Start, Next mir.Value
	Step        int64
	// The loop goes on while "Phi Test Bound": Lt or Le if Step is positive, else Gt or Ge.
	Test  mir.Operator
	Bound mir.Value
	// Body and Exit are the header's successors.
	Body, Exit int
}

// CounterOf finds a loop's counter. The caller checks that it holds ints.
func (info *Info) CounterOf(loop *cfg.Loop) (Counter, bool) {
	succs := info.Succs[loop.Header]
	if loop.Irreducible || len(succs) != 2 {
		return Counter{}, false
	}
	c := Counter{Body: succs[0], Exit: succs[1]}
	if !info.Loops().Contains(loop, c.Body) {
		c.Body, c.Exit = c.Exit, c.Body
	}
	cond, truth, _ := info.Edge(loop.Header, c.Body)
	test, ok := info.RelationOf(cond, truth)
	if !ok || info.Loops().Contains(loop, c.Exit) || c.Body == loop.Header {
		return Counter{}, false
	}
	for _, test := range []Relation{test, test.Mirrored()} {
		def := info.Defs[test.Left]
		if def.Instr != nil && def.Instr.Op == mir.OpPhi && int(def.Node) == loop.Header {
			c.Phi, c.Test, c.Bound = def.Instr, test.Operator, test.Right
			if info.findStep(loop, &c) {
				return c, true
			}
		}
	}
	return Counter{}, false
}

func (info *Info) findStep(loop *cfg.Loop, c *Counter) bool {
	c.Start, c.Next = mir.NoValue, mir.NoValue
	for i, arg := range c.Phi.Args {
		if !info.IsPred(c.Phi.Labels[i], loop.Header) {
			continue
		}
		side := &c.Start
		if info.Loops().Contains(loop, info.Node(c.Phi.Labels[i])) {
			side = &c.Next
		}
		if *side != mir.NoValue && *side != info.Root(arg) {
			return false
		}
		*side = info.Root(arg)
	}
	next := info.Source(c.Next)
	if next.Op != mir.OpBinop || info.Root(next.Args[0]) != c.Phi.Dst {
		return false
	}
	const largestStep = 1 << 20
	step, ok := info.Int(next.Args[1])
	c.Step = step
	if next.Operator == mir.Sub {
		c.Step = -step
	} else if next.Operator != mir.Add {
		return false
	}
	up, down := c.Test == mir.Lt || c.Test == mir.Le, c.Test == mir.Gt || c.Test == mir.Ge
	return ok && (up && c.Step > 0 && c.Step <= largestStep || down && c.Step < 0 && c.Step >= -largestStep)
}
