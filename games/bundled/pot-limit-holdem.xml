<PokerGame name="Pot-limit hold'em">
  <Description>
    Hold'em in which no bet or raise may be larger than the pot.
  </Description>
  <MinPlayers>2</MinPlayers>
  <MaxPlayers>10</MaxPlayers>
  <SmallBlind>5</SmallBlind>
  <BigBlind>10</BigBlind>
  <Betting limit="pot"/>
  <Sequences>
    <Sequence type="blinds"/>
    <Sequence type="dealcard" street="Preflop" cardtype="player" cardvisibility="player" count="2"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Flop" cardtype="community" cardvisibility="all" count="3"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="Turn" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet"/>
    <Sequence type="dealcard" street="River" cardtype="community" cardvisibility="all"/>
    <Sequence type="bet"/>
  </Sequences>
</PokerGame>
