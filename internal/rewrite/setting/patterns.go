package setting

import (
	"math"
	"slices"

	"github.com/prepcheck/prepcheck/internal/rewrite/change"
	"github.com/prepcheck/prepcheck/mir"
)

// Aspect is a sort of pattern. A search gives each its share, however many patterns it has.
type Aspect uint8

// The aspects of an instruction's setting.
const (
	Operands  Aspect = iota // what it is, and what it reads
	Sources                 // what those are computed from
	Constants               // those of all that, and of its guards, taken together
	Guards                  // the tests on the way to it
	Uses                    // what else reads it, or its sources
	Behaviour               // the values that it and its sources take
	Memory                  // the loads and stores that meet at one place
	Company                 // the shape of its function, and what else is there

	NumAspects
)

// Pattern is one thing about an instruction's setting.
type Pattern struct {
	Hash uint64
	// Weight is higher for one of fewer parts, as a rewrite is likelier to depend on it.
	Weight Weight
	// With is the other instruction that it is about, if there is one.
	With *mir.Instr
}

// Weight is that of a pattern.
type Weight int

// The weights.
const (
	Fine   Weight = 1
	Plain  Weight = 3
	Coarse Weight = 9
)

// collector gathers the patterns of one aspect of one instruction.
type collector struct {
	*Program
	site   *item
	aspect Aspect
	found  []Pattern
}

var collectors = [NumAspects]func(*collector){
	(*collector).operands, (*collector).sources, (*collector).constants, (*collector).guards, (*collector).uses,
	(*collector).behaviour, (*collector).memory, (*collector).company,
}

// Patterns lists those of one aspect of an instruction. Some may come twice.
func (p *Program) Patterns(in *mir.Instr, aspect Aspect) []Pattern {
	c := &collector{Program: p, site: p.byInstr[in], aspect: aspect}
	if c.site != nil { // it is reachable
		collectors[aspect](c)
	}
	return c.found
}

func (c *collector) add(weight Weight, with *item, parts ...uint64) {
	pattern := Pattern{Hash: change.Mix(uint64(c.aspect), c.site.shape, uint64(weight), change.Mix(parts...)), Weight: weight}
	if with != nil && with.Placed != nil {
		pattern.With = with.Instr
	}
	c.found = append(c.found, pattern)
}

// step extends the hash of a path by one flow. A value that is on the path already, or read beside it, counts as another.
func step(path uint64, by flow, met []*item) uint64 {
	return change.Mix(path, uint64(by.way), by.from.shape, uint64(1+slices.Index(met, by.from)))
}

// inputs hashes all that an item reads.
func (in *item) inputs() (sum uint64) {
	var met []*item
	for _, source := range in.sources {
		sum += step(0, source, met)
		met = append(met, source.from)
	}
	return sum
}

func (c *collector) operands() {
	c.add(Coarse, nil, uint64(min(c.site.Depth, 2)))
	c.add(Plain, nil, c.site.inputs())
	for _, source := range c.site.sources {
		c.add(Coarse, source.from, step(0, source, nil))
	}
}

func (c *collector) sources() {
	var met []*item
	for _, first := range c.site.sources {
		met = append(met, first.from)
	}
	for _, first := range c.site.sources {
		one := step(0, first, nil)
		c.add(Fine, first.from, one, c.site.inputs(), first.from.inputs())
		for _, second := range first.from.sources {
			two := step(one, second, met)
			c.add(Coarse, second.from, two)
			for _, third := range second.from.sources {
				c.add(Plain, third.from, step(two, third, met))
			}
		}
	}
}

// constants counts a combination for more, the more of its parts are at an edge.
func (c *collector) constants() {
	var all, edges uint64
	count := 0
	for _, in := range c.sliceWithGuards() {
		for _, source := range in.sources {
			if !source.from.is(mir.OpConst) {
				continue
			}
			part := step(in.shape, source, nil)
			all += part
			if isAtEdge(source.from.Const) {
				edges, count = edges+part, count+1
				c.add(Coarse, in, part)
			}
		}
	}
	c.add(Fine, nil, all)
	if count <= 3 {
		c.add(Plain, nil, edges)
	}
}

func isAtEdge(c mir.Const) bool {
	if c.Type == mir.TypeFloat {
		return c.Float() == 0
	}
	return c.Type == mir.TypeInt && slices.Contains([]int64{math.MinInt64, math.MaxInt64, -1, 63, 64}, c.Bits)
}

func (c *collector) uses() {
	slice := c.site.slice(2)
	for at, used := range slice {
		for _, user := range used.users {
			if slices.Contains(slice, user) {
				continue
			}
			how := change.Mix(used.shape, flags(at == 0, used.leaves(user), len(used.users) > 1))
			c.add(Coarse, user, how)
			c.add(Fine, user, how, user.shape)
		}
	}
}

func (c *collector) behaviour() {
	c.run()
	for at, in := range c.sliceWithGuards() {
		who := change.Mix(in.origin(), flags(at == 0, slices.Contains(in.users, c.site)))
		c.add(Coarse, in, who, uint64(in.seen.latest.Type))
		c.add(Fine, in, who, in.shape, uint64(in.seen.latest.Type), uint64(in.seen.traits))
		for t := trait(1); t <= lastTrait; t <<= 1 {
			if in.seen.traits&t != 0 {
				c.add(Coarse, in, who, uint64(t), 0)
				c.add(Plain, in, who, uint64(t), in.shape)
			}
		}
	}
	c.add(Coarse, nil, uint64(min(c.site.seen.runs, 3)))
}

func (c *collector) memory() {
	c.run()
	slice := c.site.slice(2)
	role := func(in *item) uint64 { return flags(in == c.site, slices.Contains(slice, in), in.Depth > 0) }
	for _, m := range c.meetings {
		with, weights := m.earlier, [2]Weight{Coarse, Plain}
		if slices.Contains(slice, with) {
			with = m.later
		} else if !slices.Contains(slice, m.later) {
			weights = [2]Weight{Plain, Fine}
		}
		roles := change.Mix(role(m.earlier), role(m.later), uint64(m.distance))
		shapes := change.Mix(m.earlier.shape, m.later.shape)
		stores := flags(m.earlier.stores(), m.later.stores())
		c.add(weights[0], with, roles, shapes, m.frequency())
		c.add(weights[0], with, roles, stores, m.naming(0), m.naming(1))
		c.add(weights[1], with, roles, shapes, m.frequency(), m.naming(0), m.naming(1))
	}
}

// frequency says whether they met on the later one's first run, and on its last.
func (m meeting) frequency() uint64 { return flags(m.firstRun == 1, m.lastRun == m.later.seen.runs) }

// naming says how the two name their object (0) or their key (1).
func (m meeting) naming(operand int) uint64 {
	if operand > 0 && (!m.earlier.isKeyed() || !m.later.isKeyed()) {
		return 0
	}
	a, b := m.earlier.sources[operand].from, m.later.sources[operand].from
	if a == b {
		return 1 + bit(a.is(mir.OpPhi))
	}
	return change.Mix(a.origin(), b.origin())
}

func (c *collector) company() {
	c.control()
	site := c.site
	for i := range c.items {
		other := &c.items[i]
		if other.Placed == nil || other == site || other.Op == mir.OpJump || other.Op == mir.OpConst {
			continue
		}
		weight := Coarse
		if other.Operator != mir.NoOperator && !other.Operator.IsDivision() { // it has no effect to allow for
			weight = Fine
		}
		if other.side != site.side {
			c.add(min(weight, Plain), other, other.shape, bit(other.side.Position == 0))
			continue
		}
		sharesOperand := len(site.Args) > 0 && slices.Contains(other.Args, site.Args[0])
		place := flags(site.side.IsEarlier(other.Placed, site.Placed), other.Depth > 0, other.Depth < site.Depth)
		c.add(weight, other, other.shape, place)
		c.add(min(weight, Plain), other, other.shape, place, flags(sharesOperand, other.Node == site.Node))
	}
}

// control describes the ways into and out of the instruction's block, and its loop.
func (c *collector) control() {
	side, home := c.site.side, c.site.Node
	ways := func(node int) uint64 { return uint64(4*min(len(side.Preds[node]), 3) + len(side.Succs[node])) }
	var before, after uint64
	for _, node := range side.Preds[home] {
		before += change.Mix(ways(node))
	}
	for _, node := range side.Succs[home] {
		after += change.Mix(ways(node))
	}
	c.add(Coarse, nil, ways(home))
	c.add(Plain, nil, ways(home), before, after)
	loop := side.Forest.Innermost[home]
	if loop == nil {
		return
	}
	exits := 0
	for _, g := range c.listGuards() {
		exits += int(bit(g.endsLoop))
	}
	c.add(Coarse, nil, ways(loop.Header), uint64(min(exits, 3)), flags(loop.Irreducible, loop.Header == home))
}
