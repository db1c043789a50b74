// Package slots gives items small numbers, which Java objects hold in place of pointers.
package slots

// Table numbers its items by their places in Items, and reuses the numbers.
type Table[T any] struct {
	Items []*T
	free  []int
}

// Add returns the number that it gives the item.
func (s *Table[T]) Add(item *T) int {
	if n := len(s.free); n > 0 {
		i := s.free[n-1]
		s.Items[i], s.free = item, s.free[:n-1]
		return i
	}
	s.Items = append(s.Items, item)
	return len(s.Items) - 1
}

// Remove frees a number.
func (s *Table[T]) Remove(i int) { s.Items[i], s.free = nil, append(s.free, i) }
