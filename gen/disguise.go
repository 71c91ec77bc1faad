package gen

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// disguise varies what should not matter: numbering, order, and instructions without effect.
func (p *program) disguise() {
	if !p.has(Shuffle) {
		return
	}
	for _, f := range p.module.Functions {
		p.addClutter(f)
		p.reorder(f)
		p.renumber(f)
	}
	shuffle(p, p.module.Functions)
}

func shuffle[T any](source Source, items []T) {
	for i := range items {
		j := i - source.Intn(i+1)
		items[i], items[j] = items[j], items[i]
	}
}

func (p *program) addClutter(f *mir.Function) {
	block := oneOf(p, f.Blocks...)
	switch p.Intn(12) {
	case 8:
		nop := &mir.Instr{Op: mir.OpNop, Name: "nop"}
		if p.has(Safepoints) && p.chance(50) {
			nop.Name = "safepoint"
		}
		block.Instrs = slices.Insert(block.Instrs, len(block.Instrs)-1, nop)
	case 9, 10: // Hakorune's hoisting leaves constants before phis
		at := slices.IndexFunc(block.Instrs, func(in *mir.Instr) bool { return in.Op == mir.OpConst })
		if at > 0 && p.has(LatePhis) {
			constant := block.Instrs[at]
			block.Instrs = slices.Insert(slices.Delete(block.Instrs, at, at+1), 0, constant)
		}
	case 11: // an unreachable block, which gives its successor's phis an input of another type
		if block == f.Blocks[0] {
			return
		}
		b := mir.Builder{Func: f, Block: f.NewBlock()}
		stray := p.constantIn(&b, p.scalarValue())
		b.Jump(block.Label)
		for _, in := range block.Instrs {
			if in.Op == mir.OpPhi {
				in.AddIncoming(stray, b.Block.Label)
			}
		}
	}
}

func (p *program) reorder(f *mir.Function) {
	switch p.Intn(4) {
	case 1:
		shuffle(p, f.Blocks[1:])
	case 2, 3: // as the code reads: the order of building puts a loop's exit before its body
		flow := mir.NewFlow(f)
		slices.SortStableFunc(f.Blocks, func(a, b *mir.Block) int {
			return int(uint32(flow.Rank[flow.Node(a.Label)])) - int(uint32(flow.Rank[flow.Node(b.Label)]))
		})
	}
	if !p.chance(40) {
		return
	}
	for _, in := range f.Instrs() {
		if in.Op == mir.OpPhi && p.chance(50) {
			slices.Reverse(in.Args)
			slices.Reverse(in.Labels)
		}
	}
}

// renumber keeps the parameters at 0 and up, and the entry block's id the least, as Hakorune's reader and writer need.
func (p *program) renumber(f *mir.Function) {
	params := len(f.Params)
	if p.has(OddIDs) {
		params = 0
	}
	for v, id := range p.numbering(f.NumValues() - 1 - params) {
		f.SetValueID(mir.Value(params+v+1), int64(params)+id)
	}
	ids := p.numbering(f.NumLabels())
	if !p.has(OddIDs) && ids != nil {
		least := slices.Index(ids, slices.Min(ids))
		ids[0], ids[least] = ids[least], ids[0]
	}
	for label, id := range ids {
		f.SetBlockID(mir.Label(label), id)
	}
}

// numbering returns n distinct ids, or none to keep them as they are.
func (p *program) numbering(n int) []int64 {
	style := p.Intn(6)
	if style < 3 {
		return nil
	}
	ids := make([]int64, n)
	next := oneOf[int64](p, 0, 0, 1, 90, 990, 70000)
	for i := range ids {
		ids[i], next = next, next+1
		if style == 3 {
			next += p.between(0, 3)
		}
	}
	if style >= 4 {
		shuffle(p, ids)
	}
	return ids
}
