package changes

import (
	"cmp"
	"slices"

	"github.com/prepcheck/prepcheck/mir"
)

// naming is the way in which steps that look alike are told apart.
type naming uint8

const (
	byID naming = iota
	byOrder
)

// outline is a function as its steps.
type outline struct {
	*reduced
	naming naming
	apart  map[name]bool

	steps     []step
	has       map[name]bool
	branches  []branch
	phiInputs map[name]map[name]bool

	values  []name
	joins   []name
	seen    map[name]int64 // how many steps looked like this so far
	checked map[name][]int // the blocks in which an operation has shown that it does not trap
}

// step's name says what it does, and after which step.
type step struct {
	name name
	Site
}

type branch struct {
	instr *mir.Instr
	names [3]name
}

// edge is a way into a block.
type edge struct {
	after name // the last step on it
	Site
}

func (r *reduced) outline(naming naming, apart map[name]bool) *outline {
	o := &outline{
		reduced: r, naming: naming, apart: apart, has: map[name]bool{}, phiInputs: map[name]map[name]bool{},
		values: make([]name, r.Func.NumValues()), joins: make([]name, len(r.code)), seen: map[name]int64{}, checked: map[name][]int{},
	}
	o.nameInputs()
	o.nameJoins()
	into := make([]name, len(r.code))
	into[0] = o.of("entry")
	if o.joins[0] != 0 {
		o.add(o.join(into[0], o.joins[0]), Site{Ends: true})
	}
	for _, node := range r.live {
		previous := o.walk(node, cmp.Or(o.joins[node], into[node]))
		for arm, out := range o.exits(node, previous) {
			to := r.Node(r.targets(node)[arm])
			into[to] = out.after
			if r.entries[to] > 1 && !o.isPassage(node) {
				o.enterJoin(out, node, to)
			}
		}
	}
	return o
}

func (o *outline) nameInputs() {
	for i, param := range o.Func.Params {
		o.values[param] = o.of("parameter", o.number(int64(i)))
	}
	for v, c := range o.constants {
		o.values[v] = o.constant(c)
	}
}

// unique names one of the things that look alike.
func (o *outline) unique(looks name, id int64) name {
	if o.naming == byID {
		return o.join(looks, o.number(id))
	}
	return o.counted(looks)
}

func (o *outline) counted(looks name) name {
	o.seen[looks]++
	return o.join(looks, o.of("count"), o.number(o.seen[looks]))
}

func (o *outline) nameJoins() {
	for _, node := range o.live {
		if o.entries[node] > 1 && !o.isPassage(node) {
			o.joins[node] = o.unique(o.of("join"), o.Func.BlockID(o.Func.Blocks[node].Label))
		}
		for _, in := range o.code[node] {
			if !o.isChoice(in) {
				continue
			}
			phi := o.unique(o.of("phi"), o.Func.ValueID(in.Dst))
			if o.apart[phi] {
				phi = o.of("apart", phi)
			}
			o.values[in.Dst], o.phiInputs[phi] = phi, map[name]bool{}
		}
	}
}

// isChoice holds for a phi that matters.
func (o *outline) isChoice(in *mir.Instr) bool {
	return in.Op == mir.OpPhi && o.used[in.Dst] && !o.isKnown(in.Dst)
}

// isPassage holds for a join that does nothing but lead on to a later one.
func (o *outline) isPassage(node int) bool {
	targets := o.targets(node)
	if node == 0 || o.entries[node] < 2 || len(targets) != 1 {
		return false
	}
	next := o.Node(targets[0])
	matters := func(in *mir.Instr) bool { return o.mustRun(in) || o.used[in.Dst] && !o.isKnown(in.Dst) }
	return o.entries[next] > 1 && o.Rank[next] > o.Rank[node] && !slices.ContainsFunc(o.code[node], matters)
}

func (o *outline) add(n name, site Site) {
	o.steps, o.has[n] = append(o.steps, step{n, site}), true
}

func (o *outline) valueName(v mir.Value) name { return o.values[o.resolve(v)] }

func (o *outline) applied(in *mir.Instr) name {
	applied := o.operation(o.Func, in)
	for _, arg := range in.Args {
		applied = o.join(applied, o.valueName(arg))
	}
	return applied
}

// walk adds the steps of a block but for its terminator, and returns the last.
func (o *outline) walk(node int, previous name) name {
	texts := map[name]name{} // the joins of texts that were made since the heap last changed
	for index, in := range o.code[node] {
		computed := in.Dst != mir.NoValue && !o.isKnown(in.Dst) && in.Op != mir.OpPhi
		mustRun := o.mustRun(in)
		if !mustRun && (!computed || !o.used[in.Dst]) {
			continue
		}
		self := o.applied(in)
		isFunction := computed && o.effects(in)&^mir.MayTrap == mir.Pure // of its operands alone
		switch {
		case isFunction:
			o.values[in.Dst] = self
			if !mustRun || !o.hasWeak && o.wasChecked(self, node) {
				continue
			}
			self = o.counted(self)
		case computed && in.Op == mir.OpBinop:
			o.values[in.Dst] = texts[self]
			if texts[self] != 0 {
				continue
			}
			texts[self] = o.counted(self)
			self = texts[self]
			o.values[in.Dst] = self
		case computed && o.used[in.Dst]:
			self = o.unique(self, o.Func.ValueID(in.Dst))
			o.values[in.Dst] = self
		default:
			self = o.counted(self)
		}
		o.add(o.join(previous, self), Site{Block: node, Index: index, Ends: index == len(o.code[node])-1})
		previous = self
		if o.hasWeak || o.effects(in).Has(mir.Changes) {
			clear(texts)
		}
	}
	return previous
}

// wasChecked reports whether the same operation has run on every way here, and notes that it now has.
func (o *outline) wasChecked(operation name, node int) bool {
	const mostRemembered = 16
	earlier := o.checked[operation]
	if slices.ContainsFunc(earlier, func(other int) bool { return o.Dominates(other, node) }) {
		return true
	}
	if len(earlier) < mostRemembered {
		o.checked[operation] = append(earlier, node)
	}
	return false
}

// exits adds a block's terminator, and returns an edge for each of its targets.
func (o *outline) exits(node int, previous name) []edge {
	end, site := o.last(node), Site{Block: node, Index: len(o.code[node]) - 1, Ends: true}
	switch len(o.targets(node)) {
	case 1:
		return []edge{{previous, site}}
	case 0:
		if end.Op == mir.OpRet {
			o.add(o.join(previous, o.returned(end)), site)
		}
		return nil
	}
	self := o.counted(o.applied(end))
	o.add(o.join(previous, self), site)
	targets := o.of("targets", o.number(o.Func.BlockID(end.Labels[0])), o.number(o.Func.BlockID(end.Labels[1])))
	o.branches = append(o.branches, branch{end, [3]name{self, o.number(o.Func.ValueID(end.Args[0])), targets}})
	then, otherwise := site, site
	then.Arm, otherwise.Arm = 1, 2
	return []edge{{o.of("then", self), then}, {o.of("else", self), otherwise}}
}

func (o *outline) returned(ret *mir.Instr) name {
	if len(ret.Args) == 0 {
		return o.of("ret", o.constant(mir.Const{}))
	}
	return o.of("ret", o.valueName(ret.Args[0]))
}

// enterJoin adds the step that goes from a block to a join, and gives its phis their values.
func (o *outline) enterJoin(out edge, from, to int) {
	for o.isPassage(to) {
		from, to = to, o.Node(o.targets(to)[0])
	}
	var moves []name
	for _, in := range o.code[to] {
		if o.isChoice(in) {
			phi, input := o.values[in.Dst], o.valueName(in.Incoming(o.Func.Blocks[from].Label))
			moves, o.phiInputs[phi][input] = append(moves, o.of("move", phi, input)), true
		}
	}
	slices.Sort(moves)
	o.add(o.join(o.of("goto", out.after, o.joins[to]), moves...), out.Site)
}

// missingFrom lists the steps that the other outline lacks.
func (o *outline) missingFrom(other *outline, side Side) []Site {
	var sites []Site
	for _, s := range o.steps {
		if !other.has[s.name] {
			s.Side = side
			sites = append(sites, s.Site)
		}
	}
	return sites
}
