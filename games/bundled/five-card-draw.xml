<PokerGame name="Five-card draw">
  <Description>
    Five cards each, and one chance to change any of them.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>6</MaxPlayers>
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
</PokerGame>
