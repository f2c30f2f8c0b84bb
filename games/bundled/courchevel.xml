<PokerGame name="Courchevel">
  <Description>
    Five-card Omaha with the first card of the flop turned before anyone bets.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>9</MaxPlayers>
  <SmallBlind>5</SmallBlind>
  <BigBlind>10</BigBlind>
  <Betting limit="pot"/>
  <Sequences>
    <Sequence type="blinds"/>
    <Sequence type="dealcard" street="Preflop" cardtype="player" cardvisibility="player" count="5"/>
    <Sequence type="dealcard" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Flop" cardtype="community" cardvisibility="all" count="2"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Turn" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="River" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet"/>
  </Sequences>
  <Showdown>
    <Hand ranking="high" holecards="2" boardcards="3"/>
  </Showdown>
</PokerGame>
