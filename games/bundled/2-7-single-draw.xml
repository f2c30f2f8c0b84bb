<PokerGame name="2-7 single draw">
  <Description>
    No-limit draw for the worst poker hand.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>7</MaxPlayers>
  <SmallBlind>5</SmallBlind>
  <BigBlind>10</BigBlind>
  <Betting limit="no"/>
  <Sequences>
    <Sequence type="blinds"/>
    <Sequence type="dealcard" cardtype="player" cardvisibility="player" count="5"/>
    <Sequence type="bet"/>
    <Sequence type="discard" street="Draw" redealcardtype="player" ifshort="reshuffle"/>
    <Sequence type="bet"/>
  </Sequences>
  <Showdown>
    <Hand ranking="deuce-to-seven"/>
  </Showdown>
</PokerGame>
