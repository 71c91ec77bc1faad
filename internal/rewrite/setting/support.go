package setting

import (
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// Support lists the instructions that a rewrite of this one is likely to rest on: what it is computed from, the
// tests that say something of that, the accesses that it meets, and the instructions that do the same as any of those.
func (p *Program) Support(instr *mir.Instr) (all []*mir.Instr) {
	const depth = 4
	c := &collector{Program: p, site: p.byInstr[instr]}
	if c.site == nil {
		return nil
	}
	p.run()
	slice := c.site.slice(depth)
	isInSlice := func(in *item) bool { return slices.Contains(slice, in) }
	var more []*item
	for _, g := range c.listGuards() {
		test := g.branch.slice(depth)
		if g.endsLoop || slices.ContainsFunc(test, isInSlice) {
			more = append(more, test...)
		}
	}
	for _, m := range p.meetings {
		if isInSlice(m.earlier) || isInSlice(m.later) {
			more = append(more, m.earlier, m.later)
		}
	}
	for i := range p.items {
		other := &p.items[i]
		if other.Placed != nil && other.shape == c.site.shape && slices.Equal(other.Args, c.site.Args) {
			more = append(more, other)
		}
	}
	for _, in := range append(slice, more...) {
		if in.Placed != nil {
			all = append(all, in.Instr)
		}
	}
	return all
}
