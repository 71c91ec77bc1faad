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
		fact := c.facts[site].or(stored)
		if fact != c.facts[site] {
			c.facts[site] = fact
			if !c.changed {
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

// loadField leaves out the null of a field that was never set. A map's fields are its entries.
func (a *Analysis) loadField(n *node, name string) Fact {
	owner := n.arg(0)
	fact := a.field(name).load(n, owner).or(a.anyField.load(n, owner))
	if owner.Types.Has(mir.Maps) {
		fact = fact.or(a.elements.load(n, owner)).or(scalar(mir.Strings))
	}
	return fact
}

func (a *Analysis) storeField(n *node, owner Fact, name string, stored Fact) {
	a.store(n, a.field(name), owner, stored)
	a.store(n, &a.allFields, owner, stored)
	if owner.Types.Has(mir.Maps) {
		a.store(n, &a.elements, owner, stored)
	}
}

// allocate returns the fact of an object that n makes. box is the name of a user box.
func (a *Analysis) allocate(n *node, t mir.Type, box string) Fact {
	if n.site == 0 {
		n.site = uint8(a.numSites%numSites) + 1
		a.numSites++
	}
	if t == mir.TypeBox {
		a.makesBox(int(n.site-1), box)
	}
	return Fact{t.Set(), 1 << (n.site - 1)}
}

func (a *Analysis) newBox(n *node) Fact {
	t, supported := a.Symbols.Makes(n.Name)
	switch {
	case !supported:
		return a.unsupported(n)
	case t.Set().Within(mir.Scalars):
		return scalar(t.Set())
	}
	return a.allocate(n, t, n.Name)
}

func (a *Analysis) makeVariant(n *node) Fact {
	variant := a.allocate(n, mir.TypeBox, mir.VariantBox(n.Name))
	a.storeField(n, variant, mir.VariantTagField, scalar(mir.Ints))
	if len(n.Args) > 0 {
		a.storeField(n, variant, mir.VariantPayloadField, n.arg(0))
	}
	return variant
}

// Elements returns what the collections from these sites can hold. Like the
// other questions about the heap, it is only for functions that are Called.
func (a *Analysis) Elements(sites Sites) Fact { return a.elements.at(sites) }

// Field returns what is ever stored in that field of the boxes from these sites.
func (a *Analysis) Field(sites Sites, name string) Fact {
	return a.field(name).at(sites).or(a.anyField.at(sites))
}

// FieldSites returns the sites of the boxes that a field_get or field_set of that name can meet.
func (a *Analysis) FieldSites(name string) Sites { return a.field(name).used }
