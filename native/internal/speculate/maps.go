package speculate

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/analysis/ssa"
	"github.com/prepcheck/prepcheck/internal/analysis/typeflow"
	"github.com/prepcheck/prepcheck/mir"
)

// A map's flat tables are made ahead for at most keysPerTrip keys for each trip of the loop, and mostKeys in all.
const (
	keysPerTrip = 8
	mostKeys    = 1 << 24
)

// flattenMaps sizes a map's flat tables before a loop that stores only small
// int keys in it. Those stores then need no search, and cannot move the tables.
func (o *optimizer) flattenMaps() {
	ranges, uses := o.Ranges(), ssa.UseCounts(o.Func)
	for _, c := range o.countedLoops() {
		first, bound := ranges.Of(c.Start), ranges.Of(c.Bound)
		if !c.oneExit || c.Step < 0 || first.Min < 0 || bound.Min <= first.Max {
			continue
		}
		limit := min((bound.Min-first.Max)/c.Step, mostKeys/keysPerTrip) * keysPerTrip
		stores, disturbed := c.mapStores(uses, func(key mir.Value) bool { return ranges.Of(key).Min >= 0 && ranges.Of(key).Max < limit })
		b := &mir.Builder{Func: o.Func, Block: &mir.Block{}}
		for len(stores) > 0 {
			table := stores[0].Args[0]
			sites, keys := o.Fact(table).Sites, int64(0)
			var own []*mir.Instr
			stores = slices.DeleteFunc(stores, func(in *mir.Instr) bool {
				if in.Args[0] == table {
					own, keys = append(own, in), max(keys, ranges.Of(in.Args[1]).Max+1)
				}
				return in.Args[0] == table
			})
			// Sizing the tables of another name for the same map would move them.
			aliased := slices.ContainsFunc(stores, func(in *mir.Instr) bool { return o.Fact(in.Args[0]).Sites&sites != 0 })
			if aliased || disturbed&sites != 0 {
				disturbed |= sites
				continue
			}
			states := o.define(b, OpDenseStates, anInt, table, o.integer(b, keys)).Dst
			values := o.define(b, OpDenseValues, anInt, table).Dst
			for _, in := range own {
				*in = mir.Instr{Op: OpDenseStore, Args: append(in.Args, states, values)}
			}
			c.readDirectly(table, states, values, func(key mir.Value) bool { return ranges.Of(key).Min >= 0 && ranges.Of(key).Max < keys })
		}
		ssa.InsertBeforeEnd(o.Func.Blocks[c.before], b.Block.Instrs...)
	}
	o.reanalyze()
}

// readDirectly sends the loop's reads of small keys to a map's flat tables too.
func (c *countedLoop) readDirectly(table, states, values mir.Value, isSmall func(key mir.Value) bool) {
	_, alike := c.analysis.Elements(c.Fact(table).Sites).Types.Only()
	for node, in := range c.Reached() {
		helper := c.analysis.Helper(in)
		if helper == nil || len(in.Args) != 2 || in.Args[0] != table || c.Types(in.Args[1]) != mir.Ints || !isSmall(in.Args[1]) || !c.Loops().Contains(c.Loop, node) {
			continue
		}
		if helper.Access == mir.MapHas {
			*in = mir.Instr{Op: OpDenseHas, Dst: in.Dst, Args: []mir.Value{states, in.Args[1]}}
		} else if helper.Access == mir.MapGet && in.Op == ssa.OpSureHelper && alike {
			*in = mir.Instr{Op: OpDenseLoad, Dst: in.Dst, Args: []mir.Value{states, values, in.Args[1]}}
		}
	}
}

// mapStores lists the loop's stores of small keys in maps that it does not
// compute, and returns the sites of the maps whose tables anything else in it may move.
func (c *countedLoop) mapStores(uses []int32, isSmall func(key mir.Value) bool) (stores []*mir.Instr, disturbed typeflow.Sites) {
	for node, in := range c.Reached() {
		if !c.Loops().Contains(c.Loop, node) {
			continue
		}
		helper := c.analysis.Helper(in)
		changed, known := c.changedObjects(in)
		switch sets := helper != nil && helper.Access == mir.MapSet; {
		case sets && c.fixed(in.Args[0]) && c.Types(in.Args[0]) == mir.Maps && c.Types(in.Args[1]) == mir.Ints && isSmall(in.Args[1]) &&
			(in.Dst == mir.NoValue || uses[in.Dst] == 0):
			stores = append(stores, in)
		case !known:
			return nil, 0
		case changed.Types.Has(mir.Maps):
			disturbed |= changed.Sites
		}
	}
	return stores, disturbed
}
