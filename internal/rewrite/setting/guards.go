package setting

import (
	"slices"

	"github.com/prepcheck/prepcheck/internal/rewrite/change"
)

// guard is a branch that decides whether an instruction runs, or runs again.
type guard struct {
	branch *item
	// holds is the truth under which it does.
	holds, endsLoop bool
}

func (c *collector) listGuards() (all []guard) {
	side, home := c.site.side, c.site.Node
	loop := side.Forest.Innermost[home]
	for _, node := range side.Order {
		next := side.Succs[node]
		if len(next) != 2 {
			continue
		}
		endsLoop := loop != nil && side.Forest.Contains(loop, next[0]) != side.Forest.Contains(loop, next[1]) && side.Forest.Contains(loop, node)
		leads := func(to int) bool {
			if endsLoop {
				return side.Forest.Contains(loop, to)
			}
			return side.Idom[to] == node && side.Dominates(to, home)
		}
		if leads(next[0]) != leads(next[1]) {
			all = append(all, guard{c.byInstr[side.Func.Blocks[node].Terminator()], leads(next[0]), endsLoop})
		}
	}
	return all
}

func (c *collector) guards() {
	slice := c.site.slice(3)
	for _, g := range c.listGuards() {
		test := g.branch.sources[0].from
		shared := slices.IndexFunc(test.slice(2), func(in *item) bool { return slices.Contains(slice, in) })
		if shared < 0 && !g.endsLoop {
			c.add(Coarse, test)
			continue
		}
		shape := change.Mix(test.shape, flags(g.holds, g.endsLoop, shared < 0))
		c.add(Coarse, test, shape)
		c.add(Fine, test, shape, test.inputs(), c.site.inputs())
		for _, operand := range test.sources {
			path := step(shape, operand, slice)
			c.add(Plain, test, path)
			for _, deeper := range operand.from.sources {
				c.add(Fine, test, step(path, deeper, slice))
			}
		}
	}
}

func (c *collector) sliceWithGuards() []*item {
	slice := c.site.slice(3)
	for _, g := range c.listGuards() {
		for _, in := range g.branch.slice(3) {
			if !slices.Contains(slice, in) {
				slice = append(slice, in)
			}
		}
	}
	return slice
}
