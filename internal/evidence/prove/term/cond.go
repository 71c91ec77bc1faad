package term

// Cond is a condition: a node of a reduced, ordered decision diagram over atoms.
// Conditions that are the same function of their atoms are ==. The newest atom
// is on top, so that adding to a long path costs little.
type Cond int32

// The constant conditions. The lowest bit of a Cond negates it.
const (
	True Cond = iota
	False
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Truth returns True or False.
func Truth(holds bool) Cond {
	if holds {
		return True
	}
	return False
}

type decision struct {
	level   int32 // the atom's position in atoms
	yes, no Cond  // yes is never negated
}

type cached struct{ a, b, c, result Cond }

type diagrams struct {
	// Steps is the work that is left.
	Steps int64

	atoms     []*Term
	decisions []decision
	unique    []Cond // a hash table of the decisions, with True for a free place
	cache     []cached
	implied   map[Cond]*literal
}

func newDiagrams(steps int64) diagrams {
	return diagrams{
		Steps: steps, atoms: []*Term{nil}, decisions: []decision{{}},
		unique: make([]Cond, 128), cache: make([]cached, 128), implied: map[Cond]*literal{},
	}
}

// Spend counts work, and panics with OutOfSteps when there is too much.
func (d *diagrams) Spend(steps int) {
	d.Steps -= int64(steps)
	if d.Steps < 0 {
		panic(OutOfSteps{})
	}
}

func (b *Builder) atom(t Term) Cond {
	atom := b.share(t)
	if atom.atom == True {
		b.atoms = append(b.atoms, atom)
		atom.atom = b.decide(int32(len(b.atoms)-1), True, False)
	}
	return atom.atom
}

func (d *diagrams) decide(level int32, yes, no Cond) Cond {
	if yes == no {
		return yes
	}
	negated := yes & 1
	node := decision{level, yes ^ negated, no ^ negated}
	place := d.find(node)
	c := *place
	if c == True {
		c = Cond(2 * len(d.decisions))
		*place, d.decisions = c, append(d.decisions, node)
		if len(d.decisions) > len(d.unique)/2 {
			d.grow()
		}
	}
	return c ^ negated
}

func mix(a, b, c Cond) uint64 {
	return (uint64(a)*0x9e3779b97f4a7c15 + uint64(b)*0xc2b2ae3d27d4eb4f + uint64(c)*0x165667b19e3779f9) >> 32
}

// find returns the place that a decision has or would get. A map takes three times as long.
func (d *diagrams) find(node decision) *Cond {
	for at := mix(Cond(node.level), node.yes, node.no); ; at++ {
		place := &d.unique[at&uint64(len(d.unique)-1)]
		if *place == True || d.decisions[*place>>1] == node {
			return place
		}
	}
}

// maxCache keeps the cache to 32 MB.
const maxCache = 1 << 20

func (d *diagrams) grow() {
	d.unique = make([]Cond, 4*len(d.unique))
	for i := 1; i < len(d.decisions); i++ {
		*d.find(d.decisions[i]) = Cond(2 * i)
	}
	if len(d.cache) < maxCache {
		d.cache = make([]cached, 4*len(d.cache))
	}
}

func (d *diagrams) level(c Cond) int32 { return d.decisions[c>>1].level }

// given returns what is left of c when the atom at a level, which is not below c's top, does and does not hold.
func (d *diagrams) given(c Cond, level int32) (yes, no Cond) {
	node := d.decisions[c>>1]
	if node.level != level {
		return c, c
	}
	return node.yes ^ c&1, node.no ^ c&1
}

// Split returns the top atom of a condition that is not constant, and what is left with and without it.
func (d *diagrams) Split(c Cond) (atom *Term, yes, no Cond) {
	yes, no = d.given(c, d.level(c))
	return d.atoms[d.level(c)], yes, no
}

func (d *diagrams) slot(a, b, c Cond) *cached {
	return &d.cache[mix(a, b, c)&uint64(len(d.cache)-1)]
}

// If returns the condition that is then where c holds, and otherwise elsewhere.
func (d *diagrams) If(c, then, otherwise Cond) Cond {
	if then>>1 == c>>1 {
		then = Truth(then == c)
	}
	if otherwise>>1 == c>>1 {
		otherwise = Truth(otherwise != c)
	}
	switch {
	case c == True || then == otherwise:
		return then
	case c == False:
		return otherwise
	case then>>1 == 0 && otherwise>>1 == 0:
		return c ^ then
	}
	old := d.slot(c, then, otherwise)
	if old.a == c && old.b == then && old.c == otherwise {
		return old.result
	}
	d.Spend(1)
	level := max(d.level(c), d.level(then), d.level(otherwise))
	c1, c0 := d.given(c, level)
	then1, then0 := d.given(then, level)
	otherwise1, otherwise0 := d.given(otherwise, level)
	result := d.decide(level, d.If(c1, then1, otherwise1), d.If(c0, then0, otherwise0))
	*d.slot(c, then, otherwise) = cached{c, then, otherwise, result}
	return result
}

// And holds where all the conditions do.
func (d *diagrams) And(first Cond, more ...Cond) Cond {
	for _, c := range more {
		first = d.If(min(first, c), max(first, c), False)
	}
	return first
}

// Or holds where any of the conditions does.
func (d *diagrams) Or(first Cond, more ...Cond) Cond {
	for _, c := range more {
		first = d.And(first.Not(), c.Not()).Not()
	}
	return first
}

// Within returns a short condition that is the same as c wherever care holds.
func (d *diagrams) Within(c, care Cond) Cond {
	const mark Cond = -1 // tells these entries of the cache from those of If
	switch {
	case care>>1 == 0 || c>>1 == 0:
		return c
	case c>>1 == care>>1:
		return Truth(c == care)
	}
	old := d.slot(c, care, mark)
	if old.a == c && old.b == care && old.c == mark {
		return old.result
	}
	d.Spend(1)
	level := max(d.level(c), d.level(care))
	c1, c0 := d.given(c, level)
	care1, care0 := d.given(care, level)
	var result Cond
	switch {
	case care0 == False:
		result = d.Within(c1, care1)
	case care1 == False:
		result = d.Within(c0, care0)
	case c1 == c0:
		result = d.Within(c, d.Or(care1, care0))
	default:
		result = d.decide(level, d.Within(c1, care1), d.Within(c0, care0))
	}
	*d.slot(c, care, mark) = cached{c, care, mark, result}
	return result
}

// Brief returns c; but a coarse builder makes one atom of it, so that paths stay small.
func (b *Builder) Brief(c Cond) Cond {
	yes, no := b.given(c, b.level(c))
	if !b.Coarse || yes>>1 == 0 && no>>1 == 0 {
		return c
	}
	return b.atom(Term{Op: Named, Guards: []Cond{c &^ 1}}) ^ c&1
}

// literal is an atom or its opposite, in a list with the newest atom first.
type literal struct {
	level int32
	holds bool
	rest  *literal
}

// literals lists what a condition other than False says of single atoms.
func (d *diagrams) literals(c Cond) *literal {
	list, known := d.implied[c]
	if known || c == True {
		return list
	}
	d.Spend(1)
	level := d.level(c)
	yes, no := d.given(c, level)
	switch {
	case no == False:
		list = &literal{level, true, d.literals(yes)}
	case yes == False:
		list = &literal{level, false, d.literals(no)}
	default:
		list = d.common(d.literals(yes), d.literals(no))
	}
	d.implied[c] = list
	return list
}

func (d *diagrams) common(a, b *literal) *literal {
	for a != b && a != nil && b != nil {
		d.Spend(1)
		switch {
		case a.level > b.level:
			a = a.rest
		case a.level < b.level:
			b = b.rest
		case a.holds != b.holds:
			a, b = a.rest, b.rest
		default:
			return &literal{a.level, a.holds, d.common(a.rest, b.rest)}
		}
	}
	if a != b {
		return nil
	}
	return a
}
