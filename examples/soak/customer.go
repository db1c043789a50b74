package main

import (
	"fmt"
	"hash/adler32"
	"math/rand/v2"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// customer is what the shop should know of one client. Each of its methods returns a request and its answer.
type customer struct {
	*rand.Rand
	first, visits int
	balances      []int
	// manages is set for the one client that redeploys and restamps, and so knows the numbers below.
	manages                bool
	stamp, catalogueVisits int
}

func (c *customer) next() (path, answer string) {
	if c.manages && c.IntN(2) == 0 {
		return c.manage()
	}
	switch dice := c.IntN(100); {
	case dice < 2:
		n := c.IntN(100_000)
		return fmt.Sprint("/plugin?n=", n), strconv.Itoa(n * (n + 1) / 2)
	case dice < 7:
		return c.richest()
	case dice < 25:
		return c.checksum()
	case dice < 60:
		return c.page()
	}
	return c.transfer()
}

func (c *customer) manage() (path, answer string) {
	switch dice := c.IntN(1000); {
	case dice < 2:
		c.catalogueVisits = 0
		return "/redeploy", "STARTED"
	case dice < 4:
		c.stamp++
		return "/restamp", fmt.Sprintf("stamp %08d", c.stamp)
	case dice < 300:
		return "/stamp", fmt.Sprintf("stamp %08d", c.stamp)
	}
	c.catalogueVisits++
	items := c.IntN(20_000)
	prices := 3 * items * (items + 1) / 2
	return fmt.Sprint("/catalogue/?items=", items), fmt.Sprintf("visit %d, %d", c.catalogueVisits, prices)
}

func (c *customer) richest() (path, answer string) {
	most := slices.Max(c.balances)
	owner := c.first + slices.Index(c.balances, most)
	return fmt.Sprintf("/richest?from=%d&to=%d", c.first, c.first+accountsEach-1),
		fmt.Sprintf("owner%d %d %d", owner, most, 1000*accountsEach)
}

func (c *customer) text() string { return fmt.Sprint("café ☕ ", c.Int()) }

func (c *customer) checksum() (path, answer string) {
	text, times := c.text(), c.IntN(1000)
	sum := adler32.Checksum([]byte(strings.Repeat(text, times)))
	return fmt.Sprintf("/checksum?times=%d&text=%s", times, url.QueryEscape(text)), fmt.Sprint(sum)
}

func (c *customer) page() (path, answer string) {
	c.visits++
	text, rows := c.text(), c.IntN(300)
	item := fmt.Sprintf("<li>%s, visit %d</li>\n", text, c.visits)
	return fmt.Sprintf("/page?rows=%d&text=%s", rows, url.QueryEscape(text)), strings.Repeat(item, rows)
}

func (c *customer) transfer() (path, answer string) {
	from, amount := c.IntN(accountsEach), c.IntN(700)
	to := (from + 1 + c.IntN(accountsEach-1)) % accountsEach
	path = fmt.Sprintf("/transfer?from=%d&to=%d&amount=%d", c.first+from, c.first+to, amount)
	if c.balances[from] < amount {
		return path, "overdrawn"
	}
	c.balances[from] -= amount
	c.balances[to] += amount
	return path, fmt.Sprint(c.balances[to], c.balances[from])
}
