package typeflow

import (
	"github.com/prepcheck/prepcheck/mir"
)

// cells holds what one part of an object can hold, for the objects of each site.
type cells struct {
	facts   [numSites]Fact
	used    Sites // the sites of the objects on which the part is read or written
	readers []*node
	changed bool
}

type heap struct {
	elements cells // of arrays, and the values of maps
	fields   map[string]*cells
	// anyField is what setField stored under a name that is not known, and
	// allFields what was stored under any name at all, for getField.
	anyField, allFields cells
	changed             []*cells
}

func (c *cells) at(sites Sites) Fact {
	var fact Fact
	for site := range sites.each() {
		fact = fact.or(c.facts[site])
	}
	return fact
}

// load reads from the receiver of n.
func (c *cells) load(n *node, receiver Fact) Fact {
	if !n.f.Called {
		return anything
	}
	n.subscribe(&c.readers)
	c.used |= receiver.Sites
	return c.at(receiver.Sites)
}

func (a *Analysis) store(n *node, c *cells, receiver, stored Fact) {
	if !n.f.Called {
		return
	}
	c.used |= receiver.Sites
	for site := range receiver.Sites.each() {
		if fact := c.facts[site].or(stored); fact != c.facts[site] {
			if c.facts[site] = fact; !c.changed {
				c.changed, a.changed = true, append(a.changed, c)
			}
		}
	}
}

// wakeReaders runs once nothing else is left to do, so that many stores cost one round of loads.
func (a *Analysis) wakeReaders() {
	for _, c := range a.changed {
		c.changed = false
		a.wake(c.readers...)
	}
	a.changed = a.changed[:0]
}

func (a *Analysis) field(name string) *cells {
	if a.fields[name] == nil {
		if a.fields == nil {
			a.fields = map[string]*cells{}
		}
		a.fields[name] = &cells{}
	}
	return a.fields[name]
}

func (a *Analysis) loadField(n *node) Fact {
	return a.field(n.Name).load(n, n.arg(0)).or(a.anyField.load(n, n.arg(0)))
}

func (a *Analysis) storeField(n *node) {
	a.store(n, a.field(n.Name), n.arg(0), n.arg(1))
	a.store(n, &a.allFields, n.arg(0), n.arg(1))
}

// allocate returns the fact of an object that n makes.
func (a *Analysis) allocate(n *node, t mir.Type) Fact {
	if n.site == 0 {
		n.site = uint8(a.numSites%numSites) + 1
		a.numSites++
		if t == mir.TypeBox {
			a.makesBox(int(n.site-1), n.Name)
		}
	}
	return Fact{t.Set(), 1 << (n.site - 1)}
}

func (a *Analysis) newBox(n *node) Fact {
	switch n.Name {
	case mir.ArrayBox:
		return a.allocate(n, mir.TypeArray)
	case mir.MapBox:
		return a.allocate(n, mir.TypeMap)
	case mir.StringBox, mir.IntegerBox:
		if len(n.Args) == 0 {
			return scalar(mir.Nulls)
		}
		return n.arg(0)
	}
	return a.allocate(n, mir.TypeBox)
}

// Elements returns what the collections from these sites can hold. Like the
// other questions about the heap, it is only for functions that are Called.
func (a *Analysis) Elements(sites Sites) Fact { return a.elements.at(sites) }

// UsesField reports whether a field_get or field_set of that name can meet a box from these sites.
func (a *Analysis) UsesField(sites Sites, name string) bool {
	return a.fields[name] != nil && a.fields[name].used&sites != 0
}
