package change

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Action is what became of an instruction.
type Action uint8

// The actions.
const (
	Removed Action = iota
	Added
	Replaced
	Hoisted // into fewer loops
	Moved
	Rewired  // it has other targets, or another number of operands
	Bypassed // it reads another value in place of one that is still there
)

// Rewrite is the change of one instruction.
type Rewrite struct {
	Action Action
	Pair   *Pair
	// Before is nil if the instruction was added, and After if it was removed.
	Before, After *Placed
	// operand is the one that is Bypassed.
	operand int
}

// Rewrites lists what differs between the two sides. Constants, copies and jumps count only if nothing else does.
func Rewrites(pairs []*Pair) []Rewrite {
	var all []Rewrite
	for _, p := range pairs {
		all = p.appendRewrites(all)
	}
	telling := slices.DeleteFunc(slices.Clone(all), func(r Rewrite) bool {
		_, in := r.subject()
		return r.Action != Bypassed && (in.Op == mir.OpConst || in.Op == mir.OpCopy || in.Op == mir.OpJump)
	})
	if len(telling) == 0 {
		return all
	}
	return telling
}

// Causes leaves out the additions, unless they are all there is. What is added to
// stand for something else, as in inlining or unrolling, can be of any kind.
func Causes(rewrites []Rewrite) []Rewrite {
	causes := slices.DeleteFunc(slices.Clone(rewrites), func(r Rewrite) bool { return r.Action == Added })
	if len(causes) == 0 {
		return rewrites
	}
	return causes
}

func (p *Pair) appendRewrites(all []Rewrite) []Rewrite {
	overtaking := p.overtaking()
	for i := range p.Before.Instrs {
		in := &p.Before.Instrs[i]
		if in.Twin < 0 {
			all = append(all, Rewrite{Action: Removed, Pair: p, Before: in})
			continue
		}
		twin := &p.After.Instrs[in.Twin]
		add := func(action Action) { all = append(all, Rewrite{action, p, in, twin, p.bypassed(in, twin)}) }
		switch {
		case !sameOperation(in.Instr, twin.Instr):
			add(Replaced)
		case twin.Depth < in.Depth:
			add(Hoisted)
		case twin.Node != p.nodes[in.Node] || overtaking[i]:
			add(Moved)
		case !p.sameWiring(in, twin):
			add(Rewired)
		case p.bypassed(in, twin) >= 0:
			add(Bypassed)
		}
	}
	for j := range p.After.Instrs {
		if p.After.Instrs[j].Twin < 0 {
			all = append(all, Rewrite{Action: Added, Pair: p, After: &p.After.Instrs[j]})
		}
	}
	return all
}

// overtaking marks the instructions that have moved within their block: all but a longest row that has kept its order.
// Of two that have changed places, that is the first, as what is put off is more often wrong than what is done early.
func (p *Pair) overtaking() []bool {
	instrs := p.Before.Instrs
	moved, previous := make([]bool, len(instrs)), make([]int, len(instrs))
	var ends []int // for each length, the last instruction of the row that ends earliest
	for i, in := range instrs {
		if in.Twin >= 0 && in.Op != mir.OpConst && in.Op != mir.OpPhi && p.After.Instrs[in.Twin].Node == p.nodes[in.Node] {
			length, _ := slices.BinarySearchFunc(ends, in.Twin, func(end, twin int) int { return instrs[end].Twin - twin })
			moved[i], previous[i] = true, -1
			if length > 0 {
				previous[i] = ends[length-1]
			}
			ends = slices.Replace(ends, length, min(length+1, len(ends)), i)
		}
		if in.Op.IsTerminator() && len(ends) > 0 {
			for kept := ends[len(ends)-1]; kept >= 0; kept = previous[kept] {
				moved[kept] = false
			}
			ends = nil
		}
	}
	return moved
}

// bypassed returns an operand that has changed, or -1. One whose instruction is gone had to change, and does not count.
func (p *Pair) bypassed(in, twin *Placed) int {
	for i, v := range in.Reads()[:min(len(in.Reads()), len(twin.Args))] {
		isSame := func(other mir.Value) bool { return p.sameValue(v, other) }
		isKept := isSame(twin.Args[i]) || in.Op == mir.OpPhi && slices.ContainsFunc(twin.Args, isSame)
		def := p.Before.Def(v)
		if !isKept && (def == nil || def.Twin >= 0 || def.Op == mir.OpConst) {
			return i
		}
	}
	return -1
}

func (p *Pair) sameWiring(in, twin *Placed) bool {
	if len(in.Args) != len(twin.Args) || len(in.Labels) != len(twin.Labels) {
		return false
	}
	if !p.KeepsIDs || in.Op == mir.OpPhi {
		return true
	}
	return slices.EqualFunc(in.Labels, twin.Labels, func(a, b mir.Label) bool { return p.Before.Func.BlockID(a) == p.After.Func.BlockID(b) })
}

func (p *Pair) sameValue(before, after mir.Value) bool {
	if p.Values[before] == after {
		return true
	}
	before, after = p.Before.root(before), p.After.root(after)
	a, b := p.Before.Def(before), p.After.Def(after)
	return p.Values[before] == after || a != nil && b != nil && a.Op == mir.OpConst && sameOperation(a.Instr, b.Instr)
}

// subject is the instruction that the rewrite is about, with its side.
func (r Rewrite) subject() (*Side, *Placed) {
	if r.Before == nil {
		return r.Pair.After, r.After
	}
	return r.Pair.Before, r.Before
}

// Kind says what the rewrite does, without what is particular to its program.
func (r Rewrite) Kind() string {
	_, in := r.subject()
	switch what := group(in.Instr); r.Action {
	case Removed:
		return "removes " + what
	case Added:
		return "adds " + what
	case Replaced:
		return "turns " + what + " into " + group(r.After.Instr)
	case Hoisted:
		return "hoists " + what
	case Moved:
		return "moves " + what
	case Rewired:
		return "rewires " + what
	case Bypassed:
		return "replaces uses of " + r.Pair.Before.groupOf(in.Args[r.operand])
	}
	return ""
}

// group is Shape, but with one name for the operators that rewrites tend to treat alike.
func group(in *mir.Instr) string {
	switch {
	case in.Operator.IsDivision():
		return "division"
	case in.Op == mir.OpCompare:
		return "comparison"
	case in.Operator != mir.NoOperator:
		return "arithmetic"
	}
	return Shape(in)
}

func (s *Side) groupOf(v mir.Value) string {
	def := s.Def(s.root(v))
	if def == nil {
		return "parameter"
	}
	return group(def.Instr)
}

// Shape is what an instruction does, without its operands.
func Shape(in *mir.Instr) string {
	switch {
	case in.Operator != mir.NoOperator:
		return in.Operator.String()
	case in.Op == mir.OpMethod:
		return in.Name + "()"
	case in.Op == mir.OpCall && mir.IsPrint(in.Name):
		return "print"
	case in.Op == mir.OpCall && in.Extern:
		return in.Name
	}
	return in.Op.String()
}

// Near returns the instruction of the original at which the rewrite was made, or nil.
func (r Rewrite) Near() *Placed {
	if r.Action == Bypassed {
		old := r.Pair.Before.Def(r.Before.Args[r.operand])
		if old != nil && old.Op != mir.OpConst {
			return old
		}
	}
	if r.Before != nil {
		return r.Before
	}
	for _, in := range r.Pair.After.Instrs {
		if in.Node == r.After.Node && in.Index > r.After.Index && in.Twin >= 0 {
			return &r.Pair.Before.Instrs[in.Twin]
		}
	}
	return nil
}
