package aotprep

import (
	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// prover shows that a get finds its element, so that it needs no guard.
type prover struct {
	*typeflow.Function
	analysis *typeflow.Analysis
	ranges   typeflow.Ranges
	// known lists, for a collection and a key or index, where it is learnt to be there.
	known map[[2]mir.Value][]place
}

// place is a block, from the given instruction on.
type place struct{ node, index int }

// placesTried bounds the search for a dominating place.
const placesTried = 8

func newProver(f *function) *prover {
	p := &prover{Function: f.types(), analysis: f.unit.analysis, known: map[[2]mir.Value][]place{}}
	for _, node := range p.Order {
		cond, truth, ok := p.EdgeInto(node)
		if ok {
			p.learnFromBranch(node, cond, truth)
		}
		for i, in := range f.Blocks[node].Instrs {
			call, ok := p.exactCall(in)
			if ok && call.access == mir.MapSet {
				p.learn(call.args[0], call.args[1], place{node, i + 1})
			}
		}
	}
	return p
}

// exactCall recognises a method call that is sure to be a collection's.
func (p *prover) exactCall(in *mir.Instr) (hotCall, bool) {
	if in.Op != mir.OpMethod {
		return hotCall{}, false
	}
	call, ok := classify(p.Function, in)
	return call, ok && !call.checkReceiver && !call.checkRepeat
}

func (p *prover) learn(collection, key mir.Value, from place) {
	pair := [2]mir.Value{p.Root(collection), p.Root(key)}
	p.known[pair] = append(p.known[pair], from)
}

func (p *prover) learnFromBranch(node int, cond mir.Value, truth bool) {
	call, ok := p.exactCall(p.Source(cond))
	if ok && truth && call.access == mir.MapHas {
		p.learn(call.args[0], call.args[1], place{node, 0})
	}
	relation, ok := p.RelationOf(cond, truth)
	if ok {
		for _, r := range []ssa.Relation{relation, relation.Mirrored()} {
			call, ok := p.exactCall(p.Source(r.Right))
			if ok && r.Operator == mir.Lt && call.access == mir.ArrayLen {
				p.learn(call.args[0], r.Left, place{node, 0})
			}
		}
	}
}

// present reports whether the key is in the map, or the index below the array's length.
func (p *prover) present(call *hotCall) bool {
	// What was there stays there, unless something shrinks the collection or the key's text changes.
	if !p.Called || p.Fact(call.args[0]).Sites&p.analysis.Shrunk != 0 || p.Types(call.args[1]).Has(mir.Collections) {
		return false
	}
	places := p.known[[2]mir.Value{p.Root(call.args[0]), p.Root(call.args[1])}]
	for _, from := range places[:min(len(places), placesTried)] {
		if from.node == call.node && from.index <= call.index || from.node != call.node && p.Dominates(from.node, call.node) {
			return true
		}
	}
	return false
}

func (p *prover) nonNegative(call *hotCall) bool {
	if call.access != mir.ArrayGet {
		return false
	}
	if p.ranges == nil {
		p.ranges = p.Ranges()
	}
	return p.ranges.Of(p.Root(call.args[1])).Min >= 0
}
