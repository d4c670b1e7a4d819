package source

// LockedName returns the name that a URL has in a lock, or "" if it is no valid one.
func LockedName(ref string) string {
	at, err := parseAddress(ref)
	if err != nil {
		return ""
	}
	return at.locked(at.String())
}
