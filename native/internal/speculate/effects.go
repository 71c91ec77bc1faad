package speculate

import (
	"hash/crc32"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/internal/base/cfg"
	"github.com/prepcheck/prepcheck/mir"
)

// effects says which collections and fields a piece of code may change.
type effects struct {
	resized, written typeflow.Sites // any change to a map counts as resizing it
	fields           uint64         // a bit for each name, which several may share
}

func fieldBit(name string) uint64 { return 1 << (crc32.ChecksumIEEE([]byte(name)) % 64) }

func (e effects) or(other effects) effects {
	return effects{e.resized | other.resized, e.written | other.written, e.fields | other.fields}
}

var everything = effects{^typeflow.Sites(0), ^typeflow.Sites(0), ^uint64(0)}

// findEffects returns the effects of calling each function.
func findEffects(analysis *typeflow.Analysis) map[*typeflow.Function]effects {
	all := map[*typeflow.Function]effects{}
	callers := map[*typeflow.Function][]*typeflow.Function{}
	var work []*typeflow.Function
	for _, f := range analysis.Functions {
		if !f.Called {
			continue
		}
		o := optimizer{Function: f, analysis: analysis}
		for _, in := range f.Reached() {
			all[f] = all[f].or(o.effectsOf(in))
			for _, callee := range f.Callees(in) {
				callers[callee] = append(callers[callee], f)
			}
		}
		work = append(work, f)
	}
	for len(work) > 0 {
		callee := work[len(work)-1]
		work = work[:len(work)-1]
		for _, caller := range callers[callee] {
			joined := all[caller].or(all[callee])
			if joined != all[caller] {
				all[caller], work = joined, append(work, caller)
			}
		}
	}
	return all
}

// privateEffects declares the operations that package mir does not know. Giving up counts as a trap.
var privateEffects = map[mir.Op]mir.Effects{
	ssa.OpSureField:    mir.MayTrap | mir.ReadsHeap,
	ssa.OpNotNull:      mir.MayTrap,
	ssa.OpSureHelper:   mir.MayTrap | mir.ReadsHeap, // only a get is made sure
	ssa.OpAssume:       mir.MayTrap,
	ssa.OpLength:       mir.ReadsHeap,
	OpData:             mir.ReadsHeap,
	OpLoad:             mir.MayTrap | mir.ReadsHeap,
	OpStore:            mir.MayTrap | mir.WritesHeap,
	OpLoadIf:           mir.ReadsHeap,
	OpTrips:            mir.MayTrap,
	OpSpan:             mir.MayTrap,
	OpReserve:          mir.WritesHeap,
	OpDenseStates:      mir.WritesHeap,
	OpDenseValues:      mir.ReadsHeap,
	OpDenseStore:       mir.WritesHeap,
	OpDenseHas:         mir.ReadsHeap,
	OpDenseLoad:        mir.MayTrap | mir.ReadsHeap,
	OpPop:              mir.MayTrap | mir.ReadsHeap | mir.WritesHeap | mir.Shrinks,
	OpDelete:           mir.WritesHeap | mir.Shrinks,
	ssa.OpIsBox:        mir.Pure,
	ssa.OpKnownBox:     mir.Pure,
	ssa.OpStringLength: mir.Pure,
	OpText:             mir.Pure,
	OpSubstring:        mir.Pure,
	OpShortSubstring:   mir.Pure,
	OpCutStart:         mir.Pure,
	OpCutCount:         mir.Pure,
	OpJoin:             mir.Pure,
}

// declaredEffects holds all that in may do, if its first operand has these types. What is not declared may do anything.
func declaredEffects(symbols *mir.Symbols, in *mir.Instr, subject mir.TypeSet) mir.Effects {
	declared, isPrivate := privateEffects[in.Op]
	if isPrivate {
		return declared
	}
	return symbols.Effects(in, subject)
}

// changedObjects returns the objects that in may change: those that its first
// operand can be, or none. It reports false if in may do anything.
func (o *optimizer) changedObjects(in *mir.Instr) (typeflow.Fact, bool) {
	var subject typeflow.Fact
	if len(in.Args) > 0 {
		subject = o.Fact(in.Args[0])
	}
	declared := declaredEffects(o.analysis.Symbols, in, subject.Types)
	if !declared.Has(mir.WritesHeap | mir.Shrinks) {
		return typeflow.Fact{}, true
	}
	return subject, declared != mir.AnyEffects
}

func (o *optimizer) effectsOf(in *mir.Instr) effects {
	if o.analysis.Callee(in) != nil {
		var all effects
		for _, callee := range o.Callees(in) {
			all = all.or(o.callees[callee])
		}
		return all
	}
	changed, known := o.changedObjects(in)
	switch {
	case !known:
		return everything
	case in.Op == OpStore || o.storesInPlace(in):
		return effects{written: changed.Sites}
	case in.Op == mir.OpFieldSet && changed.Types.Has(mir.Maps):
		return effects{resized: changed.Sites, fields: fieldBit(in.Name)}
	case in.Op == mir.OpFieldSet:
		return effects{fields: fieldBit(in.Name)}
	case changed.Types.Has(mir.Collections):
		return effects{resized: changed.Sites, written: changed.Sites}
	}
	return effects{}
}

// loopEffects returns the effects of each loop; and under nil, of the whole function.
func (o *optimizer) loopEffects() map[*cfg.Loop]effects {
	loops := o.Loops()
	all := make(map[*cfg.Loop]effects, len(loops.Loops)+1)
	for node, in := range o.Reached() {
		e := o.effectsOf(in)
		if e != (effects{}) {
			all[loops.Innermost[node]] = all[loops.Innermost[node]].or(e)
		}
	}
	for i := len(loops.Loops) - 1; i >= 0; i-- {
		loop := loops.Loops[i]
		all[loop.Parent] = all[loop.Parent].or(all[loop])
	}
	return all
}
