package g1

// rules is what differs between the G1 of one JDK and another. Package plab has the differences in
// how buffers are sized.
type rules struct {
	// preventivePauses come early, when the survivors might not fit (G1UsePreventiveGC).
	preventivePauses bool
	// reserveBeatsMinimum keeps eden out of half of the reserve, even if it is then below its lower bound.
	reserveBeatsMinimum bool
	// confidenceIsTrust turns G1ConfidencePercent round: the higher it is, the less a prediction is padded.
	confidenceIsTrust bool
	// pruneByGarbage drops the candidates with the least garbage, and not the least efficient.
	pruneByGarbage bool
	// retainsFailedRegions retries a sparse region that failed evacuation in the next pause.
	retainsFailedRegions bool
	// movesHumongous lets the last full collection before out-of-memory move humongous objects.
	movesHumongous bool
	// eagerCardsPerMiB of region size is the default of G1EagerReclaimRemSetThreshold.
	eagerCardsPerMiB int
}

// rulesOf returns a JDK's rules. JDK 11 has those of 17.
func rulesOf(jdk int) rules {
	if jdk >= 25 {
		return rules{
			reserveBeatsMinimum: true, confidenceIsTrust: true, pruneByGarbage: true,
			retainsFailedRegions: true, movesHumongous: true, eagerCardsPerMiB: 10,
		}
	}
	return rules{preventivePauses: true, eagerCardsPerMiB: 8}
}
