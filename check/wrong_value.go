package check

import (
	"context"
	"math"

	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/interp"
	"github.com/prepcheck/prepcheck/mir"
)

// tracedSteps bounds the part of a run in which a wrong value is looked for.
const tracedSteps = 2_000_000

// pairing lines up a function with its optimized form, by the ids that the optimizer kept.
type pairing struct {
	before, after *mir.Function
	defs          []*mir.Instr // before's
	afterDefs     []*mir.Instr
	kept          []mir.Value // the value of after with the same id
	standIn       []mir.Value // for a value that is gone, what its users in after read instead
	onlyTested    []bool
	used          []bool
	history       [][]mir.Const // of each value of after
	seen          []int         // how often each value of before has been defined
	latest        map[int64]mir.Const
}

// firstWrongValue runs both modules, and finds the first instruction of the original
// whose value the optimized module gets wrong. It returns its shape in each, or "".
func (r *Result) firstWrongValue(ctx context.Context, pairs []*change.Pair) (before, after string) {
	options := r.options
	options.Waive = r.waive
	options.Limits.Steps = tracedSteps
	ofBefore, ofAfter := map[int]*pairing{}, map[int]*pairing{}
	for _, pair := range pairs {
		if !pair.SwapsIDs {
			p := newPairing(pair.Before.Func, pair.After.Func)
			ofBefore[pair.Before.Position], ofAfter[pair.After.Position] = p, p
		}
	}
	options.Observe = func(function int, v mir.Value, c mir.Const) {
		p := ofAfter[function]
		if p != nil {
			p.history[v] = append(p.history[v], c)
		}
	}
	interp.Run(ctx, r.After, options)
	options.Waive, options.Observe = 0, func(function int, v mir.Value, c mir.Const) {
		p := ofBefore[function]
		if p != nil && before == "" {
			before, after = p.compare(v, c)
		}
	}
	interp.Run(ctx, r.Before, options)
	return before, after
}

func definitions(f *mir.Function) []*mir.Instr {
	defs := make([]*mir.Instr, f.NumValues())
	for _, in := range f.Instrs() {
		defs[in.Dst] = in
	}
	defs[mir.NoValue] = nil
	return defs
}

func newPairing(before, after *mir.Function) *pairing {
	n := before.NumValues()
	p := &pairing{
		before: before, after: after, defs: definitions(before), afterDefs: definitions(after),
		kept: make([]mir.Value, n), standIn: make([]mir.Value, n), onlyTested: make([]bool, n), used: make([]bool, n),
		history: make([][]mir.Const, after.NumValues()), seen: make([]int, n), latest: map[int64]mir.Const{},
	}
	byID := map[int64]mir.Value{}
	for v, def := range p.afterDefs {
		if def != nil {
			byID[after.ValueID(mir.Value(v))] = mir.Value(v)
		}
	}
	for v := mir.Value(1); int(v) < n; v++ {
		p.kept[v] = byID[before.ValueID(v)]
	}
	// An instruction without a result is paired with the one of its shape that has its place in its block.
	type place struct {
		block int64
		shape string
	}
	effects := map[place][]*mir.Instr{}
	for block, in := range after.Instrs() {
		at := place{after.BlockID(block.Label), shape(in)}
		if in.Dst == mir.NoValue {
			effects[at] = append(effects[at], in)
		}
	}
	for block, in := range before.Instrs() {
		twin := p.afterDefs[p.kept[in.Dst]]
		at := place{before.BlockID(block.Label), shape(in)}
		if in.Dst == mir.NoValue && len(effects[at]) > 0 {
			twin, effects[at] = effects[at][0], effects[at][1:]
		}
		for i, arg := range in.Reads() {
			p.onlyTested[arg] = (p.onlyTested[arg] || !p.used[arg]) && i == 0 && (in.Op == mir.OpBranch || in.Op == mir.OpSelect || in.Operator == mir.Not)
			p.used[arg] = true
			if twin != nil && shape(twin) == shape(in) && len(twin.Args) == len(in.Args) {
				p.standIn[arg] = twin.Args[i]
			}
		}
	}
	return p
}

// compare is told each value of the original as it is defined.
func (p *pairing) compare(v mir.Value, want mir.Const) (before, after string) {
	p.latest[p.before.ValueID(v)] = want
	p.seen[v]++
	def, kept := p.defs[v], p.kept[v]
	if def == nil || !p.used[v] {
		return "", ""
	}
	history := p.history[kept]
	if kept != mir.NoValue {
		// A value that was hoisted is defined fewer times, and keeps what it had last.
		if len(history) == 0 || p.alike(v, want, history[min(p.seen[v], len(history))-1]) {
			return "", ""
		}
		return shape(def), shape(p.afterDefs[kept])
	}
	standIn := p.standIn[v]
	if standIn != mir.NoValue {
		got, known := p.latest[p.after.ValueID(standIn)]
		source := p.afterDefs[standIn]
		if source != nil && source.Op == mir.OpConst {
			got, known = source.Const, true
		}
		if known && !p.alike(v, want, got) {
			return shape(def), "copy"
		}
	}
	return "", ""
}

func (p *pairing) alike(v mir.Value, a, b mir.Const) bool {
	isNaN := func(c mir.Const) bool { return c.Type == mir.TypeFloat && math.IsNaN(c.Float()) }
	return a == b || isNaN(a) && isNaN(b) ||
		p.onlyTested[v] && (a.Type.Set()|b.Type.Set()).Within(mir.Bools|mir.Ints) && (a.Bits == 0) == (b.Bits == 0)
}
