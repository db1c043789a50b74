package jtop

import (
	"slices"
)

// cursor is a place in a table. Once moved, it stays with its row when the rows change order.
type cursor[Key comparable] struct {
	keys       []Key
	index, top int
	moved      bool
}

// place finds the cursor among new rows, and scrolls it into a window of that height.
func (c *cursor[Key]) place(keys []Key, height int) {
	if key, ok := c.chosen(); ok && c.moved {
		if i := slices.Index(keys, key); i >= 0 {
			c.index = i
		}
	}
	c.keys, c.index = keys, max(min(c.index, len(keys)-1), 0)
	c.top = max(min(c.top, c.index, len(keys)-height), c.index-max(height, 1)+1, 0)
}

func (c *cursor[Key]) move(rows int) {
	c.index, c.moved = max(min(c.index+rows, len(c.keys)-1), 0), true
}

func (c *cursor[Key]) chosen() (key Key, ok bool) {
	if c.index >= len(c.keys) {
		return key, false
	}
	return c.keys[c.index], true
}
