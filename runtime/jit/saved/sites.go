package saved

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/jit/abi"
)

// A function's sites take most of its record and of its memory, and most functions are never found on a stack. So they
// are read when they are first needed. Their number and the length of their lists come first, so that each sort is
// allocated at once.

// LateSites are sites that have yet to be read.
type LateSites struct {
	bytes   []byte
	classes []*class.Class
	sources []abi.Source
}

// The bits that say what a site has.
const (
	catches = 1 << iota
	hasDetails
	sameValues
	sameRefs
)

// siteWriter collects the scopes, each after its caller.
type siteWriter struct {
	*writer
	sources                   []abi.Source
	sites, scopes             output
	places                    map[*abi.Scope]int
	slots, locations, details int
}

func (w *writer) putSites(sites []abi.Site, sources []abi.Source) {
	s := siteWriter{writer: w, sources: sources, places: map[*abi.Scope]int{nil: 0}}
	var previous abi.Site
	for _, site := range sites {
		s.putSite(&site, &previous)
		previous = site
	}
	w.put(len(s.places)-1, len(sites), s.slots, s.locations, s.details)
	w.bytes = slices.Concat(w.bytes, s.scopes.bytes, s.sites.bytes)
}

func (s *siteWriter) scope(scope *abi.Scope) int {
	if _, isKnown := s.places[scope]; !isKnown {
		caller := s.scope(scope.Caller)
		s.places[scope] = len(s.places)
		source := slices.IndexFunc(s.sources, func(source abi.Source) bool { return source.Method == scope.Method })
		s.scopes.put(caller, source, int(scope.PC-s.sources[source].Start))
		putList(&s.scopes, scope.Slots)
		putList(&s.scopes, scope.Elided)
		s.slots += len(scope.Slots)
	}
	return s.places[scope]
}

func (s *siteWriter) putLocations(list []abi.Location) {
	putList(&s.sites, list)
	s.locations += len(list)
}

func (s *siteWriter) putSite(site, previous *abi.Site) {
	flags := catches*bit(site.Catches) | hasDetails*bit(site.Details != nil) |
		sameValues*bit(slices.Equal(site.Values, previous.Values)) |
		sameRefs*bit(slices.Equal(site.Refs, previous.Refs))
	s.sites.put(int(flags), int(site.Offset-previous.Offset), int(site.Op), int(site.Type), int(site.Reason))
	s.sites.put(s.scope(site.Scope))
	if flags&sameValues == 0 {
		s.putLocations(site.Values)
	}
	if flags&sameRefs == 0 {
		s.putLocations(site.Refs)
	}
	if site.Details != nil {
		s.putDetails(site.Details)
	}
}

func (s *siteWriter) putDetails(d *abi.Details) {
	s.details++
	s.putLocations(d.Args)
	o := &s.sites
	o.put(int(d.Address.Offset), int(d.Address.Scale), int(bit(d.Address.LongIndex)))
	o.put(s.class(d.Subject), int(d.Fault), int(bit(d.Initializes)), len(d.Objects))
	for _, object := range d.Objects {
		o.put(s.class(object.Class), object.Length, int(bit(object.IsBox)), int(object.Cache), int(object.FirstCached))
		o.put(len(object.Fields))
		for _, field := range object.Fields {
			o.put(int(field.Offset), int(field.Kind), int(field.Shift), int(uint16(field.Value)))
		}
	}
}

// Read returns the sites. It looks at no class or method, so those may have changed or died meanwhile.
func (late *LateSites) Read() []abi.Site {
	r := &reader{input: input{bytes: late.bytes}, classes: late.classes}
	scopes, sites := make([]abi.Scope, r.next()), make([]abi.Site, r.next())
	slots, locations := make([]code.Slot, r.next()), make([]abi.Location, r.next())
	details := make([]abi.Details, r.next())
	nextScope := func() *abi.Scope {
		if place := r.next(); place != 0 {
			return &scopes[place-1]
		}
		return nil
	}
	for i := range scopes {
		scope := &scopes[i]
		scope.Caller = nextScope()
		source := &late.sources[r.next()]
		scope.Method, scope.PC = source.Method, source.Start+heap.Meta(r.next())
		scope.Slots, scope.Elided = carveList(&r.input, &slots), nextList[bool](&r.input)
	}
	previous := new(abi.Site)
	for i := range sites {
		site, flags := &sites[i], r.next()
		site.Offset, site.Op = previous.Offset+int32(r.next()), abi.Op(r.next())
		site.Type, site.Reason = code.Kind(r.next()), abi.Reason(r.next())
		site.Catches, site.Scope = flags&catches != 0, nextScope()
		site.Values, site.Refs = previous.Values, previous.Refs
		if flags&sameValues == 0 {
			site.Values = carveList(&r.input, &locations)
		}
		if flags&sameRefs == 0 {
			site.Refs = carveList(&r.input, &locations)
		}
		if flags&hasDetails != 0 {
			site.Details, details = &details[0], details[1:]
			site.Args = carveList(&r.input, &locations)
			r.readDetails(site.Details)
		}
		previous = site
	}
	return sites
}

func (r *reader) readDetails(d *abi.Details) {
	d.Address = abi.Address{Offset: int64(r.next()), Scale: uint8(r.next()), LongIndex: r.next() != 0}
	d.Subject, d.Fault = r.class(), abi.Fault(r.next())
	d.Initializes = r.next() != 0
	for range r.next() {
		object := abi.Object{
			Class: r.class(), Length: r.next(), IsBox: r.next() != 0, Cache: abi.Location(r.next()),
			FirstCached: int64(r.next()),
		}
		object.Fields = make([]abi.Field, r.next())
		for i := range object.Fields {
			object.Fields[i] = abi.Field{
				Offset: uintptr(r.next()), Kind: byte(r.next()), Shift: uint8(r.next()), Value: abi.Location(r.next()),
			}
		}
		d.Objects = append(d.Objects, object)
	}
}
