package z

import (
	"sync/atomic"

	"govm/gc/work"
)

// pageTask is work on one page, by the worker with that number.
type pageTask func(worker int, p *page)

// crew is the gang, as it shares out a list of pages.
type crew struct {
	*work.Gang
	pages []*page
	task  pageTask
	next  atomic.Int32
}

// each returns once the task is done for every page.
func (c *crew) each(pages []*page, task pageTask) {
	c.pages, c.task = pages, task
	c.next.Store(0)
	c.Run(c)
}

// Work is one worker's share.
func (c *crew) Work(worker int) {
	for i := int(c.next.Add(1)) - 1; i < len(c.pages); i = int(c.next.Add(1)) - 1 {
		c.task(worker, c.pages[i])
	}
}
