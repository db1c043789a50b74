package space

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"govm/gc"
	"govm/gc/heap"
)

// Role is what a region is used for.
type Role uint32

// The roles.
const (
	Free Role = iota
	Eden
	Survivor
	Old
	// Humongous is the first region of one large object, and Continued each of its others.
	Humongous
	Continued
	roles
)

// Region is a bump space whose capacity is all of its range while it is committed, and none otherwise.
type Region struct {
	Bump
	Index int
	role  atomic.Uint32
	// objectEnd is where a humongous object ends.
	objectEnd heap.Addr
}

// Role returns what the region is used for.
func (r *Region) Role() Role { return Role(r.role.Load()) }

// Committed reports whether the region counts towards the heap's memory.
func (r *Region) Committed() bool { return r.Capacity() != 0 }

// Contents returns the range of the objects that start in the region.
func (r *Region) Contents() heap.Span {
	switch r.Role() {
	case Humongous:
		return heap.Span{Start: r.Range.Start, End: r.objectEnd}
	case Continued:
		return heap.Span{Start: r.Range.Start, End: r.Range.Start}
	default:
		return r.Objects()
	}
}

// Regions divides the heap into regions of one size. It has addresses for more regions than may be in use at
// once, so that a large object finds a run of free ones however the others lie. Its methods are for any thread.
type Regions struct {
	// Size is each region's, and Limit how many may be in use.
	Size  uintptr
	Limit int

	shift  int
	config *gc.Config
	pager  *Pager
	all    []Region
	// opened is how many regions, from the first, have been set up.
	opened   atomic.Int32
	counts   [roles]atomic.Int32
	capacity atomic.Int32

	lock sync.Mutex
	// spare counts the free regions that are committed. No region below lowestFree is free.
	spare, lowestFree int
}

// RegionAddresses returns how much address space Regions need.
func RegionAddresses(config *gc.Config) uintptr {
	return config.Addresses(2)
}

// Init starts with the initial heap's capacity, all of it free.
func (s *Regions) Init(config *gc.Config, pager *Pager) {
	s.Size = config.G1HeapRegionSize
	s.config = config
	s.pager = pager
	s.shift = bits.TrailingZeros64(uint64(s.Size))
	s.Limit, s.all = s.Number(config.MaxHeapSize), make([]Region, s.Number(RegionAddresses(config)))
	s.Resize(s.Number(config.InitialHeapSize))
}

// Number returns how many regions size bytes need.
func (s *Regions) Number(size uintptr) int { return int((size + s.Size - 1) >> s.shift) }

// Bytes returns the size of so many regions.
func (s *Regions) Bytes(count int) uintptr { return uintptr(count) << s.shift }

// IsHumongous reports whether an object is too large to share a region.
func (s *Regions) IsHumongous(size uintptr) bool { return size > s.Size/2 }

// Addressable returns the bound of Region.Index.
func (s *Regions) Addressable() int { return len(s.all) }

// All returns the regions that have ever been used, in the order of their addresses.
func (s *Regions) All() []Region { return s.all[:s.opened.Load()] }

// Of returns the region of an address in the collected heap.
func (s *Regions) Of(a heap.Addr) *Region { return &s.all[s.IndexOf(a)] }

// IndexOf returns the index of that region.
func (s *Regions) IndexOf(a heap.Addr) int { return int((a - heap.Start) >> s.shift) }

// Count returns how many regions have one of the roles, which are not Free.
func (s *Regions) Count(roles ...Role) (count int) {
	for _, role := range roles {
		count += int(s.counts[role].Load())
	}
	return count
}

// Used returns how many regions are not free.
func (s *Regions) Used() int { return s.Count(Eden, Survivor, Old, Humongous, Continued) }

// Capacity returns the heap's current size in regions. Taking a region from a heap that is full raises it.
func (s *Regions) Capacity() int { return int(s.capacity.Load()) }

// Resize sets the capacity, as far as the limit and the regions in use allow. Trim gives back what that frees.
func (s *Regions) Resize(capacity int) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.capacity.Store(int32(min(max(capacity, s.Used()), s.Limit)))
	for s.config.AlwaysPreTouch && s.Used()+s.spare < s.Capacity() {
		s.commit(s.findFree(false))
	}
}

// at returns a region, and first sets up all that lie up to it.
func (s *Regions) at(index int) *Region {
	for i := int(s.opened.Load()); i <= index; i++ {
		start, pageFrom := heap.Start+heap.Addr(s.Bytes(i)), Unpaged-min(s.Bytes(i), Unpaged)
		s.all[i].Index = i
		s.all[i].Init(heap.Span{Start: start, End: start + heap.Addr(s.Size)}, 0, s.config, s.pager, pageFrom)
		s.opened.Add(1)
	}
	return &s.all[index]
}

// findFree returns the lowest free region that is committed, or that is not. The caller knows that there is one.
func (s *Regions) findFree(committed bool) *Region {
	for s.at(s.lowestFree).Role() != Free {
		s.lowestFree++
	}
	for i := s.lowestFree; ; i++ {
		if r := s.at(i); r.Role() == Free && r.Committed() == committed {
			return r
		}
	}
}

func (s *Regions) commit(r *Region) {
	r.Resize(s.Size)
	s.spare++
}

// Take gives a free region a role. It returns nil at the limit.
func (s *Regions) Take(role Role) *Region {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.Used() == s.Limit {
		return nil
	}
	r := s.findFree(s.spare != 0)
	s.assign(r, role)
	return r
}

// TakeRun returns memory for one object, at the start of a run of regions of its own, or zero.
func (s *Regions) TakeRun(size uintptr) heap.Addr {
	s.lock.Lock()
	defer s.lock.Unlock()
	count := s.Number(size)
	if s.Used()+count > s.Limit {
		return 0
	}
	first := s.lowestFree
	for i := first; i < first+count && i < len(s.all); i++ {
		if s.all[i].Role() != Free {
			first = i + 1
		}
	}
	if first+count > len(s.all) {
		return 0
	}
	start := s.at(first).Range.Start
	s.all[first].objectEnd = start + heap.Addr(size)
	for i, role := first, Humongous; i < first+count; i, role = i+1, Continued {
		r := s.at(i)
		s.assign(r, role)
		part := min(s.Size, size-s.Bytes(i-first))
		r.Take(part, part)
	}
	for s.trim(s.Capacity()) { // the run may have passed over spare regions
	}
	return start
}

// Assign changes a region's role. A region that becomes free is emptied, which needs a stopped world.
func (s *Regions) Assign(r *Region, role Role) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.assign(r, role)
}

func (s *Regions) assign(r *Region, role Role) {
	if !r.Committed() {
		s.commit(r)
	}
	if r.Role() == Free {
		s.spare--
	}
	if role == Free {
		r.SetTop(r.Range.Start)
		s.spare, s.lowestFree = s.spare+1, min(s.lowestFree, r.Index)
	}
	s.counts[r.role.Swap(uint32(role))].Add(-1)
	s.counts[role].Add(1)
	s.capacity.Store(int32(max(s.Capacity(), s.Used())))
}

// Prepare has the pager back free regions until size bytes are spare, or the limit is reached. It adds only a
// few at a time.
func (s *Regions) Prepare(size uintptr) {
	const most = 4
	s.lock.Lock()
	defer s.lock.Unlock()
	for range min(min(s.Number(size), s.Limit-s.Used())-s.spare, most) {
		r := s.findFree(false)
		s.commit(r)
		r.Expect(size - s.Bytes(s.spare-1))
	}
}

// Held returns the size of the committed regions.
func (s *Regions) Held() uintptr {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.Bytes(s.Used() + s.spare)
}

// Excess reports whether Trim has anything to do.
func (s *Regions) Excess() bool { return s.Held() > s.Bytes(s.Capacity()) }

// Trim gives one region beyond the capacity back to the system, and reports whether there was one.
func (s *Regions) Trim() bool { return s.TrimTo(s.Capacity()) }

// TrimTo gives one free region back if more than so many are committed, and reports whether it did.
func (s *Regions) TrimTo(count int) bool {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.trim(count)
}

func (s *Regions) trim(count int) bool {
	if s.spare == 0 || s.Used()+s.spare <= count {
		return false
	}
	for i := s.opened.Load() - 1; ; i-- {
		if r := &s.all[i]; r.Role() == Free && r.Committed() {
			r.Resize(0)
			s.spare--
			return true
		}
	}
}

// Zero clears memory that a region or a run has handed out.
func (s *Regions) Zero(taken heap.Span) {
	for taken.Start < taken.End {
		r := s.Of(taken.Start)
		r.Zero(heap.Span{Start: taken.Start, End: min(taken.End, r.Range.End)})
		taken.Start = r.Range.End
	}
}
