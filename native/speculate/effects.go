package speculate

import (
	"hash/crc32"

	"github.com/prepcheck/prepcheck/internal/cfg"
	"github.com/prepcheck/prepcheck/internal/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// effects says which arrays and fields a piece of code may change.
type effects struct {
	resized, written typeflow.Sites
	fields           uint64 // a bit for each name, which several may share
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
			if callee := analysis.Named(in.Name); in.Op == mir.OpCall && callee != nil {
				callers[callee] = append(callers[callee], f)
			}
		}
		work = append(work, f)
	}
	for len(work) > 0 {
		callee := work[len(work)-1]
		work = work[:len(work)-1]
		for _, caller := range callers[callee] {
			if joined := all[caller].or(all[callee]); joined != all[caller] {
				all[caller], work = joined, append(work, caller)
			}
		}
	}
	return all
}

func (o *optimizer) effectsOf(in *mir.Instr) effects {
	var receiver typeflow.Fact
	if len(in.Args) > 0 {
		receiver = o.Fact(in.Args[0])
	}
	helper := o.analysis.Helper(in)
	switch {
	case in.Op == OpStore || o.storesInPlace(in):
		return effects{written: receiver.Sites}
	case in.Op == mir.OpMethod && receiver.Types.Has(mir.Boxes):
		return everything
	case in.Op == OpReserve,
		in.Op == mir.OpMethod && (in.Name == "set" || in.Name == "push" || in.Name == "pop"),
		helper != nil && (helper.Access == mir.ArraySet || helper.Access == mir.ArrayPush):
		return effects{resized: receiver.Sites, written: receiver.Sites}
	case in.Op == mir.OpFieldSet:
		return effects{fields: fieldBit(in.Name)}
	case in.Op == mir.OpCall:
		return o.callees[o.analysis.Named(in.Name)]
	}
	return effects{}
}

// loopEffects returns the effects of each loop; and under nil, of the whole function.
func (o *optimizer) loopEffects() map[*cfg.Loop]effects {
	loops := o.Loops()
	all := make(map[*cfg.Loop]effects, len(loops.Loops)+1)
	for node, in := range o.Reached() {
		if e := o.effectsOf(in); e != (effects{}) {
			all[loops.Innermost[node]] = all[loops.Innermost[node]].or(e)
		}
	}
	for i := len(loops.Loops) - 1; i >= 0; i-- {
		loop := loops.Loops[i]
		all[loop.Parent] = all[loop.Parent].or(all[loop])
	}
	return all
}
